use mtqe_data::ModelSource;

#[test]
fn names_parse_and_print() {
    let small = "google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4";
    for (text, printed) in [
        ("", None),
        ("t5-small", Some(small)),
        ("google-t5/t5-small", Some(small)),
        ("t5-base@abc", Some("google-t5/t5-base@abc")),
        ("owner/name@abc", Some("owner/name@abc")),
        ("owner/name", None),
        ("owner/name@", None),
        ("./t5-small", Some("./t5-small")),
        ("/models/a@b", Some("/models/a@b")),
    ] {
        let source = text.parse::<ModelSource>().ok();
        assert_eq!(source.as_ref().map(ToString::to_string).as_deref(), printed);
        assert_eq!(printed.map(|text| text.parse().unwrap()), source);
    }
}

#[test]
fn a_relative_folder_stays_a_folder_once_printed() {
    let source: ModelSource = "src".parse().unwrap();
    assert_eq!(source, ModelSource::Folder("src".into()));
    assert!(source.to_string().starts_with('.'));
}

#[test]
fn an_address_is_refused_without_its_credentials() {
    let result = "https://ana:secret@hub.example/model".parse::<ModelSource>();
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with("`https://hub.example/model` is neither"));
}
