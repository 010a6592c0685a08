use std::fs;
use std::sync::Mutex;

use mtqe_translate::{Fault, Online, Progress, Silent, Translator};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::mock_service::MockService;

const KEY: &str = "top-secret";
const APIS: [&str; 3] = ["yandex", "deepl", "openai:tiny"];

fn open(api: &str, mock: &MockService, cache: &TempDir) -> Online {
    let service = format!("{api}@{}", mock.address).parse().unwrap();
    let key = format!("{KEY}\n");
    let online = Online::new(&service, "de-en".parse().unwrap(), cache.path(), Some(&key));
    online.unwrap().with_retries(1)
}

fn sent(mock: &MockService) -> Vec<String> {
    let requests = mock.received();
    let mut texts = Vec::from_iter(requests.iter().flat_map(|r| r.texts()).map(str::to_owned));
    texts.sort();
    texts
}

#[test]
fn each_api_gets_its_own_request() {
    for (api, path, scheme, expected) in [
        (
            "yandex",
            "/translate/v2/translate",
            "Api-Key",
            json!({"sourceLanguageCode": "de", "targetLanguageCode": "en", "texts": ["ja"]}),
        ),
        (
            "deepl",
            "/v2/translate",
            "DeepL-Auth-Key",
            json!({"source_lang": "DE", "target_lang": "EN-US", "text": ["ja"]}),
        ),
        (
            "openai:tiny",
            "/chat/completions",
            "Bearer",
            json!({"model": "tiny", "temperature": 0}),
        ),
    ] {
        let (mock, cache) = (MockService::start(), TempDir::new().unwrap());
        let online = open(api, &mock, &cache);
        assert_eq!(
            online.translate(&["", "ja", " ", "ja "], &Silent).unwrap(),
            ["", "JA", "", "JA"]
        );
        let [request] = &mock.received()[..] else {
            panic!("{api} sent more than one request")
        };
        assert_eq!(request.path, path);
        assert_eq!(request.authorization, Some(format!("{scheme} {KEY}")));
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&request.body[field], value, "{api}");
        }
        assert!(!format!("{online:?}").contains(KEY));
    }
}

#[test]
fn requests_keep_to_the_limits_and_answers_to_the_order() {
    let mut texts = Vec::from_iter((0..120).map(|n| format!("satz {n}")));
    texts.extend((0..40).map(|n| format!("{n}{}", "\u{1}😀".repeat(700))));
    texts.push("ein satz. ".repeat(1500) + &"wort ".repeat(1500) + "ende");
    let sentences = Vec::from_iter(texts.iter().map(String::as_str));
    for api in APIS {
        let (mock, cache) = (MockService::start(), TempDir::new().unwrap());
        let found = open(api, &mock, &cache)
            .translate(&sentences, &Silent)
            .unwrap();
        assert!(
            found
                .into_iter()
                .eq(texts.iter().map(|text| text.to_uppercase())),
            "{api}"
        );
        for request in mock.received() {
            let texts = request.texts();
            assert!(match api {
                "yandex" => texts.concat().encode_utf16().count() <= 10_000,
                "deepl" => texts.len() <= 50 && request.bytes <= 128 * 1024,
                _ => texts.len() == 1,
            });
        }
        assert!(api == "openai:tiny" || mock.received().len() < 20);
    }
}

/// Notes each notice with the number of requests before it, and may cancel at the first.
struct Notices<'a>(&'a MockService, Mutex<Vec<(usize, String)>>, bool);

impl Progress for Notices<'_> {
    fn notice(&self, message: &str) {
        (self.1.lock().unwrap()).push((self.0.received().len(), message.to_owned()));
    }

    fn is_cancelled(&self) -> bool {
        self.2 && !self.1.lock().unwrap().is_empty()
    }
}

#[test]
fn the_cost_is_told_first_and_nothing_is_paid_for_twice() {
    let (mock, cache) = (MockService::start(), TempDir::new().unwrap());
    let translate = |texts: &[&str], progress: &dyn Progress| {
        open("deepl", &mock, &cache).translate(texts, progress)
    };
    let refusing = Notices(&mock, Mutex::default(), true);
    assert_eq!(
        translate(&["eins"], &refusing).unwrap_err().fault(),
        Fault::Cancelled
    );

    let notices = Notices(&mock, Mutex::default(), false);
    translate(&["eins", "fünf"], &notices).unwrap();
    // As a killed run leaves it.
    let file = fs::read_dir(cache.path())
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let content = fs::read_to_string(&file).unwrap();
    assert!(!content.contains(KEY) && !content.contains("eins"));
    fs::write(&file, content + "\n[12,\"cut").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                assert_eq!(
                    translate(&["zwei", "eins"], &notices).unwrap(),
                    ["ZWEI", "EINS"]
                )
            });
        }
    });
    assert_eq!(sent(&mock), ["eins", "fünf", "zwei"]);
    let notice = |cost| {
        format!(
            "Sending {cost} to {}/v2/translate, for de-en.",
            mock.address
        )
    };
    assert_eq!(
        *notices.1.lock().unwrap(),
        [
            (0, notice("8 characters in 2 texts")),
            (1, notice("4 characters in 1 text"))
        ]
    );

    open("yandex", &mock, &cache)
        .translate(&["eins"], &Silent)
        .unwrap();
    assert_eq!(mock.received().len(), 3);
}

#[test]
fn a_passing_failure_is_retried_and_a_stopped_run_resumes() {
    let mock = MockService::interrupted(|number, _| match number {
        0 => Some((429, Value::Null)),
        2 => Some((456, json!({"message": "Quota exceeded"}))),
        _ => None,
    });
    let cache = TempDir::new().unwrap();
    let texts = Vec::from_iter((0..60).map(|n| n.to_string()));
    let texts = Vec::from_iter(texts.iter().map(String::as_str));
    let translate = || open("deepl", &mock, &cache).translate(&texts, &Silent);
    assert!(
        translate()
            .unwrap_err()
            .to_string()
            .contains("at sentence 51")
    );
    assert_eq!(translate().unwrap(), texts);
    let sizes = Vec::from_iter(mock.received().iter().map(|request| request.texts().len()));
    assert_eq!(sizes, [50, 50, 10, 10]);
}

#[test]
fn a_reasoning_model_is_asked_again_without_a_temperature() {
    let mock = MockService::interrupted(|_, request| {
        Some(match request.body.get("temperature") {
            Some(_) => (400, json!({"error": {"message": "no 'temperature' here"}})),
            None => (
                200,
                json!({"choices": [{"message": {"content": "<think>Hm.</think>\nYes"}}]}),
            ),
        })
    });
    let cache = TempDir::new().unwrap();
    assert_eq!(
        open("openai:m", &mock, &cache)
            .translate(&["Ja"], &Silent)
            .unwrap(),
        ["Yes"]
    );
}

#[test]
fn failures_name_their_cause_and_never_the_key() {
    let chat = |content, reason| json!({"choices": [{"message": {"content": content}, "finish_reason": reason}]});
    let error = |message: &str, code| json!({"error": {"message": message, "code": code}});
    let echo = json!({"message": format!("bad {KEY}\u{1b}")});
    for (api, status, body, hint, fault, requests) in [
        (
            "openai:m",
            401,
            error("wrong key top-s**", ""),
            "MTQE_TRANSLATOR_KEY",
            Fault::Input,
            1,
        ),
        (
            "openai:m",
            429,
            error("", "insufficient_quota"),
            "add credit",
            Fault::Input,
            1,
        ),
        (
            "openai:m",
            404,
            error("no such model", ""),
            "(no such model)",
            Fault::Input,
            1,
        ),
        (
            "openai:m",
            200,
            chat(json!("Ye"), "length"),
            "cut off",
            Fault::Input,
            1,
        ),
        (
            "openai:m",
            200,
            chat(json!(null), "content_filter"),
            "filter",
            Fault::Input,
            1,
        ),
        (
            "openai:m",
            200,
            chat(json!(null), "stop"),
            "no translation",
            Fault::Input,
            1,
        ),
        ("yandex", 400, echo, "(bad ...)", Fault::Input, 1),
        ("yandex", 429, json!(null), "quota", Fault::Network, 2),
        (
            "yandex",
            200,
            json!({"translations": []}),
            "0 translations",
            Fault::Network,
            1,
        ),
        ("deepl", 529, json!(null), "status 529", Fault::Network, 2),
        ("deepl", 307, json!(null), "redirects", Fault::Input, 1),
        (
            "deepl",
            200,
            json!("<html>"),
            "check the address",
            Fault::Input,
            1,
        ),
    ] {
        let mock = MockService::interrupted(move |_, _| Some((status, body.clone())));
        let cache = TempDir::new().unwrap();
        let error = open(api, &mock, &cache)
            .translate(&["Ja"], &Silent)
            .unwrap_err();
        let text = format!("{error} {error:?}");
        assert!(text.contains(hint) && !text.contains("top-s"), "{text}");
        assert_eq!(
            (error.fault(), mock.received().len()),
            (fault, requests),
            "{text}"
        );
    }
}

#[test]
fn nothing_is_sent_unless_it_can_be_kept() {
    let (mock, file) = (
        MockService::start(),
        tempfile::NamedTempFile::new().unwrap(),
    );
    let service = format!("deepl@{}", mock.address).parse().unwrap();
    let online = Online::new(&service, "de-en".parse().unwrap(), file.path(), None).unwrap();
    assert_eq!(
        online.translate(&["Ja"], &Silent).unwrap_err().fault(),
        Fault::Storage
    );
    assert!(mock.received().is_empty());
}
