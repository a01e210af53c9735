//! A request as a route sees it, and its answer.

use std::net::IpAddr;

use clap::ValueEnum;
use hyper::body::Bytes;
use hyper::{HeaderMap, StatusCode};
use serde::Serialize;

use crate::model::error::Result;
use crate::model::messages::Lang;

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

    /// The one asked for, else the first of the browser's that we have, else `default`.
    pub fn language(&self, default: Lang) -> Lang {
        let accepted = self.header("accept-language").split(',');
        let mut wishes = [self.query.get("lang")].into_iter().chain(accepted);
        let known = wishes.find_map(|wish| Lang::from_str(wish.trim().get(..2)?, true).ok());
        known.unwrap_or(default)
    }
}

/// The fields of a query or of a form.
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

    pub fn json(value: &impl Serialize) -> Result<Self> {
        let text = serde_json::to_string(value).map_err(std::io::Error::other)?;
        Ok(Self::new("application/json", text))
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_chooses_the_language_before_the_browser_does() {
        let language = |query: &str, accepted: &str| {
            let mut headers = HeaderMap::new();
            headers.insert("accept-language", accepted.parse().unwrap());
            let request = Request {
                is_post: false,
                path: String::new(),
                query: Fields::parse(query.as_bytes()),
                headers,
                peer: [127, 0, 0, 1].into(),
                body: Bytes::new(),
            };
            request.language(Lang::En)
        };
        assert_eq!(language("", "de-CH, FR;q=0.8, en;q=0.5"), Lang::Fr);
        assert_eq!(language("lang=en", "fr"), Lang::En);
        assert_eq!(language("lang=%E2%82%AC", "de"), Lang::En);
    }

    #[test]
    fn a_download_s_name_cannot_leave_its_header() {
        assert_eq!(
            Response::download("Zoé \"a\"\n.zip", Vec::new()).headers[0].1,
            "attachment; filename=\"Zo___a__.zip\"; filename*=UTF-8''Zo%C3%A9%20%22a%22%0A.zip"
        );
    }
}
