use half::{bf16, f16};
use mtqe_nn::Checkpoint;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

#[test]
fn tensors_are_read_or_refused() {
    let values = [1.0_f32, -2.0, 0.5, 8.0];
    let singles = values.map(f32::to_le_bytes).concat();
    let halves = values
        .map(|value| f16::from_f32(value).to_le_bytes())
        .concat();
    let brains = values
        .map(|value| bf16::from_f32(value).to_le_bytes())
        .concat();
    let tensors = [
        ("f32", Dtype::F32, &singles),
        ("f16", Dtype::F16, &halves),
        ("bf16", Dtype::BF16, &brains),
        ("i32", Dtype::I32, &singles),
    ];
    let views = tensors
        .map(|(name, dtype, bytes)| (name, TensorView::new(dtype, vec![2, 2], bytes).unwrap()));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    assert!(
        Checkpoint::open(&path)
            .unwrap_err()
            .to_string()
            .contains("cannot read")
    );
    std::fs::write(&path, "<html>").unwrap();
    assert!(
        Checkpoint::open(&path)
            .unwrap_err()
            .to_string()
            .contains("not a usable")
    );

    safetensors::serialize_to_file(views, None, &path).unwrap();
    let checkpoint = Checkpoint::open(&path).unwrap();
    for name in ["f32", "f16", "bf16"] {
        assert_eq!(
            checkpoint.tensor(name, &[2, 2]).unwrap().row(1),
            values[2..]
        );
    }
    for (name, shape, problem) in [
        ("other", &[2, 2][..], "other is missing"),
        ("f32", &[4], "has the shape [2, 2]"),
        ("i32", &[2, 2], "holds I32"),
    ] {
        let message = checkpoint.tensor(name, shape).err().unwrap().to_string();
        assert!(message.contains(problem), "{message}");
    }
}
