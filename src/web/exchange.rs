//! A request as a route sees it, and its answer.

use std::net::IpAddr;

use hyper::body::Bytes;
use hyper::{HeaderMap, StatusCode};

pub struct Request {
    pub is_post: bool,
    pub path: String,
    pub query: Fields,
    pub headers: HeaderMap,
    pub peer: IpAddr,
    pub body: Bytes,
}

impl Request {
    /// Empty when it is absent.
    pub fn header(&self, name: &str) -> &str {
        let value = self.headers.get(name).and_then(|value| value.to_str().ok());
        value.unwrap_or_default()
    }
}

/// Those of a query or of a form.
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn parse(encoded: &[u8]) -> Self {
        Self(form_urlencoded::parse(encoded).into_owned().collect())
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter(move |(key, _)| key == name);
        named.map(|(_, value)| value.trim())
    }

    /// Trimmed, and empty when it is absent.
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }
}

pub struct Response {
    pub status: StatusCode,
    pub content_type: &'static str,
    pub headers: Vec<(&'static str, String)>,
    pub body: Bytes,
}

impl Response {
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self {
            status: StatusCode::OK,
            content_type,
            headers: Vec::new(),
            body: body.into(),
        }
    }

    pub fn page(html: String) -> Self {
        Self::new("text/html; charset=utf-8", html)
    }

    pub fn text(status: StatusCode, text: String) -> Self {
        Self {
            status,
            ..Self::new("text/plain; charset=utf-8", text)
        }
    }

    pub fn download(name: &str, content: Vec<u8>) -> Self {
        let plain = name.replace(
            |c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c),
            "_",
        );
        let encoded: String = form_urlencoded::byte_serialize(name.as_bytes()).collect();
        let encoded = encoded.replace('+', "%20");
        let disposition = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{encoded}");
        Self {
            headers: vec![("content-disposition", disposition)],
            ..Self::new("application/octet-stream", content)
        }
    }

    /// The style sheets and scripts, which are part of the binary.
    pub fn asset(path: &str) -> Option<Self> {
        macro_rules! asset {
            ($type:literal, $($name:literal),+) => {
                Self::new(
                    concat!("text/", $type, "; charset=utf-8"),
                    concat!($(include_str!($name)),+),
                )
            };
        }
        match path {
            "/desk.css" => Some(asset!(
                "css",
                "../report/html/templates/page.css",
                "../course/report/templates/index.css",
                "desk/templates/desk.css"
            )),
            "/desk.js" => Some(asset!(
                "javascript",
                "../course/report/templates/index.js",
                "desk/templates/desk.js"
            )),
            "/serve.css" => Some(asset!(
                "css",
                "../report/html/templates/page.css",
                "serve/templates/serve.css"
            )),
            "/serve.js" => Some(asset!("javascript", "serve/templates/serve.js")),
            _ => None,
        }
    }
}
