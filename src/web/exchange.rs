//! A request as a route sees it, and its answer.

use hyper::StatusCode;
use hyper::body::Bytes;

pub struct Request {
    pub is_post: bool,
    pub path: String,
    pub query: Fields,
    pub body: Bytes,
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
    /// The name to save it under. It must be our own.
    pub download: Option<&'static str>,
    pub body: Bytes,
}

impl Response {
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self {
            status: StatusCode::OK,
            content_type,
            download: None,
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

    /// The style sheets and scripts, which are part of the binary.
    pub fn asset(path: &str) -> Option<Self> {
        macro_rules! asset {
            ($type:literal, $($name:literal),+) => {
                Self::new(
                    concat!("text/", $type, "; charset=utf-8"),
                    concat!($(include_str!(concat!("../../templates/", $name))),+),
                )
            };
        }
        match path {
            "/desk.css" => Some(asset!("css", "page.css", "index.css", "desk/desk.css")),
            "/desk.js" => Some(asset!("javascript", "index.js", "desk/desk.js")),
            _ => None,
        }
    }
}
