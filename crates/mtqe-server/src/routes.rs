//! The paths, and what answers each.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use mtqe_listener::{Bodies, Refusal};

use crate::catalogue::Catalogue;
use crate::guard::Guard;
use crate::lane::{Answer, Queue, SMALL_BYTES};
use crate::metrics::{self, Metrics};
use crate::request::Order;

const JSON: &str = "application/json";
/// A supervisor that probes it has no token.
const HEALTH: &str = "/health";
const RETRY_SECONDS: HeaderValue = HeaderValue::from_static("1");

pub(crate) struct Shared {
    pub(crate) guard: Guard,
    pub(crate) bodies: Bodies,
    pub(crate) catalogue: Catalogue,
    pub(crate) small: Queue,
    pub(crate) large: Queue,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) description: String,
    pub(crate) is_ready: Arc<AtomicBool>,
}

type Server = State<Arc<Shared>>;

pub(crate) fn router(shared: Shared) -> Router {
    let shared = Arc::new(shared);
    Router::new()
        .route("/v1/score", post(score))
        .route(HEALTH, get(health))
        .route("/metrics", get(metrics))
        .route("/openapi.json", get(description))
        .method_not_allowed_fallback(async || {
            let message = "this path does not take the method; use the one in the Allow header";
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message)
        })
        .fallback(async || {
            let message = "the paths are /v1/score, /health, /metrics and /openapi.json";
            Refusal::new(StatusCode::NOT_FOUND, message)
        })
        .layer(from_fn_with_state(shared.clone(), around))
        .with_state(shared)
}

/// What every request goes through.
async fn around(State(shared): Server, request: Request, next: Next) -> Response {
    let path = request.extensions().get::<MatchedPath>().cloned();
    let path = path.as_ref().map_or("other", MatchedPath::as_str);
    let mut response = match shared.guard.refuse(request.headers(), path == HEALTH) {
        Some(refusal) => refusal,
        None => next.run(request).await,
    };
    let status = response.status();
    if let StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE = status {
        response.headers_mut().insert(RETRY_AFTER, RETRY_SECONDS);
    }
    shared.metrics.request(path, status);
    response
}

async fn score(State(shared): Server, request: Request) -> Result<impl IntoResponse, Refusal> {
    require_json(request.headers())?;
    let body = shared.bodies.read(request).await?;
    let arrived = Instant::now();
    shared.require_ready()?;
    let order = Order::parse(&body, &shared.catalogue)?;
    let queue = match body.len() {
        ..=SMALL_BYTES => &shared.small,
        _ => &shared.large,
    };
    drop(body);
    let Answer { json, pair } = queue.submit(order).await?;
    shared.metrics.scored(arrived.elapsed());
    Ok((
        [("mtqe-pair", pair.to_string())],
        shared.bodies.answer(json).await,
    ))
}

async fn health(State(shared): Server) -> Result<impl IntoResponse, Refusal> {
    shared.require_ready()?;
    Ok(([(CONTENT_TYPE, JSON)], r#"{"status":"ready"}"#))
}

async fn metrics(State(shared): Server) -> impl IntoResponse {
    (
        [(CONTENT_TYPE, metrics::CONTENT_TYPE)],
        shared.metrics.to_text(),
    )
}

async fn description(State(shared): Server) -> impl IntoResponse {
    ([(CONTENT_TYPE, JSON)], shared.description.clone())
}

/// A page can send another site a form or plain text without asking, but not JSON.
fn require_json(headers: &HeaderMap) -> Result<(), Refusal> {
    let given = headers.get(CONTENT_TYPE);
    let given = given.and_then(|value| value.to_str().ok()?.split(';').next());
    let is_plain = (headers.get(CONTENT_ENCODING)).is_none_or(|coding| coding == "identity");
    if is_plain && given.is_some_and(|given| given.trim().eq_ignore_ascii_case(JSON)) {
        return Ok(());
    }
    let message = "send uncompressed JSON, with the header `Content-Type: application/json`";
    Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message))
}

impl Shared {
    fn require_ready(&self) -> Result<(), Refusal> {
        let message = "the models are loading; ask again after Retry-After seconds";
        match self.is_ready.load(Ordering::Acquire) {
            true => Ok(()),
            false => Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)),
        }
    }
}
