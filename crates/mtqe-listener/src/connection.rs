//! One connection, from its first byte to its close.

use std::cell::Cell;
use std::convert::Infallible;
use std::future::poll_fn;
use std::rc::Rc;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use hyper::server::conn::http1::Builder;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::Refusal;
use crate::socket::Socket;

const MAX_HEAD_BYTES: usize = 16 << 10;
const READ_BUFFER_BYTES: usize = 64 << 10;
/// Closing with bytes unread resets the connection, and the client would lose the refusal.
const LINGER: Duration = Duration::from_secs(2);

/// How a server treats its connections.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub(crate) timeout: Duration,
    pub(crate) keeps_alive: bool,
}

/// Answers requests until the client has no more, or until `stop`, after the one under way.
pub(crate) async fn serve(
    stream: TcpStream,
    router: Router,
    terms: Terms,
    stop: CancellationToken,
) {
    // Without it the end of an answer can wait 40 ms. Failing to set it costs only that.
    let _ = stream.set_nodelay(true);
    let last_status = Rc::new(Cell::new(None));
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| {
        let (response, last_status) = (router.call(request), last_status.clone());
        Box::pin(async move {
            let response = response.await?;
            last_status.set(Some(response.status()));
            Ok::<_, Infallible>(response)
        })
    });
    let mut connection = Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(terms.timeout)
        .max_header_size(MAX_HEAD_BYTES)
        .max_buf_size(READ_BUFFER_BYTES)
        .keep_alive(terms.keeps_alive)
        .half_close(!terms.keeps_alive)
        .serve_connection(TokioIo::new(Socket::new(stream, terms.timeout)), service);
    let ended = tokio::select! {
        biased;
        ended = poll_fn(|context| connection.poll_without_shutdown(context)) => ended,
        () = stop.cancelled() => {
            std::pin::Pin::new(&mut connection).graceful_shutdown();
            poll_fn(|context| connection.poll_without_shutdown(context)).await
        }
    };

    let parts = connection.into_parts();
    let (socket, has_begun) = (parts.io.into_inner(), !parts.read_buf.is_empty());
    let last_status = last_status.get();
    let refusal = match (socket.withheld, ended) {
        (Some(status), _) => Some(malformed(status)),
        // Between two requests, a client would take a 408 for the answer to its next.
        (_, Err(error)) if error.is_timeout() && (has_begun || last_status.is_none()) => {
            Some(Refusal::too_slow(terms.timeout))
        }
        (_, Err(error)) if has_begun && (error.is_incomplete_message() || error.is_parse()) => {
            last_status
                .is_none()
                .then(|| malformed(StatusCode::BAD_REQUEST))
        }
        _ => None,
    };
    if refusal.is_some() || last_status.is_some_and(|status| !status.is_success()) {
        // A client that has gone needs no answer.
        let _ = timeout(LINGER, part_with(socket.stream, refusal)).await;
    }
}

fn malformed(status: StatusCode) -> Refusal {
    let message = match status {
        StatusCode::BAD_REQUEST => "the request is not whole and plain HTTP/1.1".into(),
        _ => format!("the head is over {MAX_HEAD_BYTES} bytes or 100 headers; send less in it"),
    };
    Refusal::new(status, message)
}

async fn part_with(mut stream: TcpStream, refusal: Option<Refusal>) -> std::io::Result<u64> {
    if let Some(refusal) = refusal {
        stream.write_all(refusal.to_http().as_bytes()).await?;
    }
    stream.shutdown().await?;
    copy(&mut stream, &mut sink()).await
}
