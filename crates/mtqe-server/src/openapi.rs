//! The OpenAPI description, which is `openapi.json` with what is particular to one server.

use serde_json::{Value, json};

use crate::catalogue::Catalogue;
use crate::request::MAX_SEGMENTS;

pub(crate) fn describe(catalogue: &Catalogue, has_token: bool) -> String {
    let mut description: Value =
        serde_json::from_str(include_str!("openapi.json")).expect("the file is JSON");
    description["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    if has_token {
        description["security"] = json!([{"token": []}]);
    }
    let request = &mut description["components"]["schemas"]["Request"]["properties"];
    let names = catalogue.names().into_iter().map(Value::from);
    request["model"]["enum"] = names.chain([Value::Null]).collect();
    request["segments"]["maxItems"] = MAX_SEGMENTS.into();
    description.to_string()
}
