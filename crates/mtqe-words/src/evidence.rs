//! The model's own kinds of evidence, which an ablation can leave out.

/// One kind of evidence about a word. A [`Reader`](crate::Reader) is left out by not passing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Shape, position, length ratio, copying and repetition.
    Surface,
    /// The measures of the link to a source word. The memory and the embeddings still use the link.
    Lexicon,
    /// What the post-edits say of the word's contexts.
    Memory,
    /// The learnt vectors of the word, its class and its source word.
    Embeddings,
}
