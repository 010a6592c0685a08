use mtqe_translate::{Silent, TranslationFile, Translator};

#[track_caller]
fn check(bytes: &[u8], sentences: usize, expected: Result<&[&str], &str>) {
    let file = TranslationFile::read(bytes, "mt.txt");
    let lines = file.and_then(|file| file.translate(&vec!["text"; sentences], &Silent));
    match expected {
        Ok(expected) => assert_eq!(lines.unwrap(), expected),
        Err(message) => {
            let error = lines.unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}

#[test]
fn reads_lines_as_editors_save_them() {
    check(b"", 0, Ok(&[]));
    check(b"eins \n\n \n", 1, Ok(&["eins"]));
    check(b"eins\n\nzwei\n", 2, Err("has 3 lines, but there are 2"));
    check(b"eins\n\ndrei", 3, Ok(&["eins", "", "drei"]));
    check(
        "\u{feff}Tür\r\nzwei\r\n".as_bytes(),
        2,
        Ok(&["Tür", "zwei"]),
    );
    check(b"\xff\xfeT\0\xfc\0r\0\n\0", 1, Ok(&["Tür"]));
    check(
        b"eins\nT\xfcr\n",
        2,
        Err("mt.txt, line 2: this is not UTF-8"),
    );
    check(b"a\0\n\0", 1, Err("mt.txt, line 1: this is not UTF-8"));
    check(
        b"a\nb\n",
        3,
        Err("mt.txt has 2 lines, but there are 3 sentences"),
    );
}

#[test]
fn identity_follows_the_lines() {
    let identity = |text: &str| {
        TranslationFile::read(text.as_bytes(), "")
            .unwrap()
            .identity()
    };
    assert_eq!(identity("a\nb\n"), identity("a\r\nb"));
    assert_ne!(identity("a\nb\n"), identity("a\nc\n"));
    assert_ne!(identity(""), identity("\n"));
}
