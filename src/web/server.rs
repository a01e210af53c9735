//! Listens, and turns away what no route should see: a missing token, a foreign site, a body that is
//! too large or too slow.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;

use super::assets;
use super::exchange::{Fields, Request, Response};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};

const MOST_CONNECTIONS: usize = 512;
const HEADERS_TIMEOUT: Duration = Duration::from_secs(10);
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const SHORTEST_TOKEN: usize = 16;
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // Addresses hold the token.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Server {
    listener: TcpListener,
    gate: Gate,
}

struct Gate {
    address: SocketAddr,
    /// The names that `Host` may give on loopback.
    names: Vec<String>,
    /// It travels in every address, because a cookie would also go to the machine's other ports.
    token: String,
    body_limit: usize,
    lang: Lang,
}

type Routes = Arc<dyn Fn(Request) -> Response + Send + Sync>;

impl Server {
    pub fn bind(address: SocketAddr, body_limit: usize, lang: Lang) -> Result<Self> {
        let listener = TcpListener::bind(address).map_err(|cause| {
            let (address, cause) = (address.to_string(), cause.to_string());
            Error::call(message!(
                "web-cannot-listen",
                address = address,
                cause = cause
            ))
        })?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| io::Error::other(cause.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let gate = Gate {
            address: listener.local_addr()?,
            names: [
                "localhost".to_owned(),
                "127.0.0.1".to_owned(),
                host_of(address),
            ]
            .into(),
            token,
            body_limit,
            lang,
        };
        Ok(Self { listener, gate })
    }

    /// The name of a reverse proxy that stands in front.
    pub fn answer_to(&mut self, name: &str) {
        self.gate.names.push(without_port(name).to_owned());
    }

    /// In place of the one that was drawn.
    pub fn set_token(&mut self, token: &str) -> Result<()> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if token.len() < SHORTEST_TOKEN || !token.chars().all(is_plain) {
            return Err(Error::call(message!(
                "web-bad-token",
                fewest = SHORTEST_TOKEN
            )));
        }
        token.clone_into(&mut self.gate.token);
        Ok(())
    }

    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.gate.address, self.gate.token)
    }

    /// Returns only on an error. Each request has a thread of its own, so a route may block.
    pub fn run(self, routes: impl Fn(Request) -> Response + Send + Sync + 'static) -> Result<()> {
        let (gate, routes): (_, Routes) = (Arc::new(self.gate), Arc::new(routes));
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
            while let Ok(place) = Arc::clone(&places).acquire_owned().await {
                let Ok((stream, peer)) = listener.accept().await else {
                    // Out of descriptors, most likely, until a connection ends.
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                };
                let (gate, routes) = (Arc::clone(&gate), Arc::clone(&routes));
                tokio::spawn(async move {
                    let service = service_fn(|request| async {
                        Ok::<_, Infallible>(finish(gate.answer(request, peer.ip(), &routes).await))
                    });
                    let mut builder = http1::Builder::new();
                    builder
                        .timer(TokioTimer::new())
                        .header_read_timeout(HEADERS_TIMEOUT);
                    builder
                        .serve_connection(TokioIo::new(stream), service)
                        .await
                        .ok();
                    drop(place);
                });
            }
            Ok(())
        })
    }
}

impl Gate {
    async fn answer(
        &self,
        request: hyper::Request<Incoming>,
        peer: IpAddr,
        routes: &Routes,
    ) -> Response {
        let (head, body) = request.into_parts();
        let mut request = Request {
            is_post: head.method == Method::POST,
            path: head.uri.path().to_owned(),
            query: Fields::parse(head.uri.query().unwrap_or_default().as_bytes()),
            headers: head.headers,
            peer,
            body: Bytes::new(),
        };
        let lang = request.language(self.lang);
        if !self.is_own_site(&request) {
            return Response::text(StatusCode::FORBIDDEN, say!(lang, "web-foreign"));
        }
        if head.method == Method::GET
            && let Some(asset) = assets::public(&request.path)
        {
            return asset;
        }
        // Hashes compare in constant time.
        let token = request.query.get("token");
        if blake3::hash(token.as_bytes()) != blake3::hash(self.token.as_bytes()) {
            return no_token(&request, lang);
        }
        if ![Method::GET, Method::HEAD, Method::POST].contains(&head.method) {
            return Response::text(StatusCode::METHOD_NOT_ALLOWED, String::new());
        }
        request.body = match self.read(body, lang).await {
            Ok(body) => body,
            Err(refusal) => return refusal,
        };
        let routes = Arc::clone(routes);
        let answer = tokio::task::spawn_blocking(move || routes(request)).await;
        answer.unwrap_or_else(|_| {
            Response::text(
                StatusCode::INTERNAL_SERVER_ERROR,
                say!(lang, "internal-error"),
            )
        })
    }

    /// Another site can point a name of its own at loopback, or send a form from its own pages.
    fn is_own_site(&self, request: &Request) -> bool {
        let host = request.header("host");
        if host.is_empty() {
            return false;
        }
        // Off loopback the machine's names are unknown, and the token alone keeps such a site out.
        let is_named = |name: &String| name.eq_ignore_ascii_case(without_port(host));
        let is_our_host = !self.address.ip().is_loopback() || self.names.iter().any(is_named);
        let origins = ["http", "https"].map(|scheme| format!("{scheme}://{host}"));
        let origin = request.headers.get(header::ORIGIN);
        is_our_host && origin.is_none_or(|origin| origins.iter().any(|own| origin == own))
    }

    async fn read(&self, body: Incoming, lang: Lang) -> Result<Bytes, Response> {
        let too_large = || {
            let words = say!(lang, "web-too-large", mib = self.body_limit >> 20);
            Response::text(StatusCode::PAYLOAD_TOO_LARGE, words)
        };
        if body.size_hint().lower() > self.body_limit as u64 {
            return Err(too_large());
        }
        match tokio::time::timeout(BODY_TIMEOUT, Limited::new(body, self.body_limit).collect())
            .await
        {
            Ok(Ok(body)) => Ok(body.to_bytes()),
            Ok(Err(cause)) if cause.is::<LengthLimitError>() => Err(too_large()),
            _ => Err(Response::text(
                StatusCode::REQUEST_TIMEOUT,
                say!(lang, "web-too-slow"),
            )),
        }
    }
}

#[derive(Template)]
#[template(path = "web/templates/no_token.html")]
struct NoToken {
    lang: Lang,
    title: String,
}

/// A page for a person, and a line for a script.
fn no_token(request: &Request, lang: Lang) -> Response {
    if !request.header("accept").contains("text/html") {
        return Response::text(StatusCode::FORBIDDEN, say!(lang, "web-no-token"));
    }
    let title = say!(lang, "web-no-token-title");
    Response {
        status: StatusCode::FORBIDDEN,
        ..Response::page(NoToken { lang, title }.to_string())
    }
}

fn host_of(address: SocketAddr) -> String {
    without_port(&address.to_string()).to_owned()
}

fn without_port(host: &str) -> &str {
    match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    }
}

fn finish(response: Response) -> hyper::Response<Full<Bytes>> {
    let mut builder = hyper::Response::builder()
        .status(response.status)
        .header(header::CONTENT_TYPE, response.content_type);
    for (name, value) in HEADERS {
        builder = builder.header(name, value);
    }
    for (name, value) in response.headers {
        builder = builder.header(name, value);
    }
    builder.body(Full::new(response.body)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::without_port;

    #[test]
    fn a_host_loses_its_port_and_keeps_an_address_s_colons() {
        let hosts = ["a.org:80", "a.org", "[::1]:80", "[::1]"];
        assert_eq!(
            hosts.map(without_port),
            ["a.org", "a.org", "[::1]", "[::1]"]
        );
    }
}
