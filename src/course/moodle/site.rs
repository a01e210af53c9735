//! Requests to one Moodle site. The token travels in the body of a request to that site, and nowhere
//! else: no redirect is followed, and it is taken out of whatever the site says.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::excerpt;

/// Of a reply or a file. A student's archive is not opened beyond it.
pub const MAX_BYTES: u64 = 256 << 20;
const CONNECT_TIME: Duration = Duration::from_secs(20);
const REQUEST_TIME: Duration = Duration::from_secs(300);
const FORM: &str = "application/x-www-form-urlencoded";

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// Such as `https://moodle.example.org/moodle`.
    root: String,
    /// The root, without its path.
    origin: String,
    is_loopback: bool,
}

impl Site {
    pub fn new(root: &str) -> Result<Self> {
        let bad = || Error::call(message!("moodle-bad-address"));
        let uri: Uri = root.parse().map_err(|_| bad())?;
        let (scheme, authority) = uri.scheme_str().zip(uri.authority()).ok_or_else(bad)?;
        if authority.as_str().contains('@') || uri.query().is_some() {
            return Err(bad());
        }
        let host = authority.host().to_ascii_lowercase();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_loopback = host == "localhost" || address.is_ok_and(|address| address.is_loopback());
        let usual_port = match scheme {
            "https" => 443,
            "http" if is_loopback => 80,
            "http" => return Err(Error::call(message!("moodle-not-https", host = host))),
            _ => return Err(bad()),
        };
        let origin = match authority.port_u16() {
            Some(port) if port != usual_port => format!("{scheme}://{host}:{port}"),
            _ => format!("{scheme}://{host}"),
        };
        let root = format!("{origin}{}", uri.path().trim_end_matches('/'));
        Ok(Self {
            root,
            origin,
            is_loopback,
        })
    }

    /// The site and the number of the activity, from `…/mod/assign/view.php?id=9`.
    pub fn of_assignment(address: &str) -> Result<(Self, u64)> {
        let read = || {
            let (root, query) = address
                .trim()
                .split('#')
                .next()?
                .split_once("/mod/assign/view.php?")?;
            let (_, id) = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "id")?;
            Some((root, id.parse().ok()?))
        };
        // The address is not repeated, since what was pasted may hold a secret.
        let (root, module) = read().ok_or_else(|| Error::call(message!("moodle-bad-address")))?;
        let scheme = if root.contains("://") { "" } else { "https://" };
        Ok((Self::new(&format!("{scheme}{root}"))?, module))
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    fn holds(&self, address: &str) -> bool {
        address
            .strip_prefix(&self.origin)
            .is_some_and(|path| path.starts_with('/'))
    }
}

/// It has no `Debug`, which would show the token.
pub struct MoodleClient {
    pub(super) site: Site,
    agent: ureq::Agent,
    /// The token or, until there is one, the password.
    secret: String,
}

struct HttpReply {
    status: u16,
    content_type: String,
    body: Vec<u8>,
}

impl MoodleClient {
    pub fn new(site: Site, token: &str) -> Self {
        #[expect(
            deprecated,
            reason = "it has no post-quantum key exchange, but it is small and cross-builds with a C compiler alone"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        // A proxy cannot read https, but it would read what is sent to this machine in clear.
        let proxy = if site.is_loopback {
            None
        } else {
            ureq::Proxy::try_from_env()
        };
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .max_redirects(0)
            .http_status_as_error(false)
            // A site may close an idle connection just as it is used again, and a save is never repeated blindly.
            .max_idle_age(Duration::from_secs(1))
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_global(Some(REQUEST_TIME))
            .user_agent(concat!("bareme/", env!("CARGO_PKG_VERSION")));
        Self {
            site,
            agent: config.build().new_agent(),
            secret: token.trim().to_owned(),
        }
    }

    /// As Moodle's mobile app does.
    pub fn log_in(site: Site, user: &str, password: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Login {
            token: String,
        }
        let mut session = Self::new(site, password);
        let fields = [
            ("username", user),
            ("password", password),
            ("service", "moodle_mobile_app"),
        ];
        let login: Login = session.ask("/login/token.php", FORM, form(fields).as_bytes())?;
        session.secret = login.token;
        Ok(session)
    }

    pub(super) fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: &[(&str, &str)],
    ) -> Result<T> {
        let own = [
            ("wstoken", &*self.secret),
            ("wsfunction", function),
            ("moodlewsrestformat", "json"),
        ];
        let body = form(own.into_iter().chain(arguments.iter().copied()));
        self.ask("/webservice/rest/server.php", FORM, body.as_bytes())
    }

    /// Puts a page among the user's drafts, and returns the number by which a save attaches it.
    pub(super) fn upload(&self, name: &str, page: &str) -> Result<u64> {
        #[derive(serde::Deserialize)]
        struct Draft {
            itemid: u64,
        }
        // No page can hold its own digest.
        let boundary = &blake3::hash(page.as_bytes()).to_hex()[..40];
        let part = format!("--{boundary}\r\nContent-Disposition: form-data; name=");
        let body = format!(
            "{part}\"token\"\r\n\r\n{}\r\n\
             {part}\"file_1\"; filename=\"{name}\"\r\nContent-Type: text/html\r\n\r\n{page}\r\n--{boundary}--\r\n",
            self.secret
        );
        let content_type = format!("multipart/form-data; boundary={boundary}");
        let [draft]: [Draft; 1] =
            self.ask("/webservice/upload.php", &content_type, body.as_bytes())?;
        Ok(draft.itemid)
    }

    /// None if this site does not have the file. `size` is the one that it was listed with.
    pub(super) fn download(&self, address: &str, size: u64) -> Result<Option<Vec<u8>>> {
        if !self.site.holds(address) || size > MAX_BYTES {
            return Ok(None);
        }
        let reply = self.post(address, FORM, form([("token", &*self.secret)]).as_bytes())?;
        if reply.status == 404 {
            return Ok(None);
        }
        self.expect_ok(&reply)?;
        // An error comes with status 200 too, and a student's own file may look like one.
        let is_as_listed = |kind: &str| {
            reply.body.len() as u64 == size
                && (address.contains(&format!(".{kind}")) || !reply.content_type.contains(kind))
        };
        if !is_as_listed("json")
            && let Ok(value) = serde_json::from_slice(&reply.body)
        {
            self.refusal(&value)?;
        }
        if reply.content_type.contains("html") && reply.body.len() as u64 != size {
            return Err(self.not_moodle());
        }
        Ok(Some(reply.body))
    }

    fn ask<T: DeserializeOwned>(&self, path: &str, content_type: &str, body: &[u8]) -> Result<T> {
        let reply = self.post(&format!("{}{path}", self.site.root), content_type, body)?;
        self.expect_ok(&reply)?;
        let value = serde_json::from_slice(&reply.body).map_err(|_| self.not_moodle())?;
        self.refusal(&value)?;
        self.refusal(&value[0])?;
        serde_json::from_value(value).map_err(|cause| {
            Error::grader(message!(
                "moodle-odd-reply",
                site = self.site.root,
                cause = self.quote(&cause.to_string())
            ))
        })
    }

    fn post(&self, address: &str, content_type: &str, body: &[u8]) -> Result<HttpReply> {
        let exchange = || -> Result<HttpReply, ureq::Error> {
            let mut response = self
                .agent
                .post(address)
                .content_type(content_type)
                .send(body)?;
            Ok(HttpReply {
                status: response.status().as_u16(),
                content_type: response.body().mime_type().unwrap_or_default().to_owned(),
                body: response
                    .body_mut()
                    .with_config()
                    .limit(MAX_BYTES + 1)
                    .read_to_vec()?,
            })
        };
        exchange().map_err(|cause| {
            Error::grader(message!(
                "moodle-unreachable",
                site = self.site.root,
                cause = self.quote(&cause.to_string())
            ))
        })
    }

    fn expect_ok(&self, reply: &HttpReply) -> Result<()> {
        let site = &self.site.root;
        match reply.status {
            200 => Ok(()),
            300..400 => Err(Error::call(message!("moodle-redirects", site = site))),
            403 | 404 => Err(self.not_moodle()),
            status => Err(Error::grader(message!(
                "moodle-status",
                site = site,
                status = status
            ))),
        }
    }

    fn not_moodle(&self) -> Error {
        Error::call(message!("moodle-no-services", site = self.site.root))
    }

    /// Functions say `message`; login, upload and download say `error`.
    fn refusal(&self, reply: &Value) -> Result<()> {
        let Some(code) = reply["errorcode"].as_str().or(reply["errortype"].as_str()) else {
            return Ok(());
        };
        let words = reply["message"].as_str().or(reply["error"].as_str());
        let advice = match code {
            "invalidtoken" => "moodle-bad-token",
            "invalidlogin" => "moodle-bad-login",
            "nopermission" | "nopermissions" | "requireloginerror" => "moodle-not-a-teacher",
            "invalidrecord" | "invalidrecordunknown" | "invalidcoursemodule" => {
                "moodle-no-assignment"
            }
            "enablewsdescription" | "servicenotavailable" | "accessexception" => {
                "moodle-no-services"
            }
            _ => "moodle-refuses",
        };
        let cause = self.quote(&format!("{} ({code})", words.unwrap_or_default()));
        Err(Error::call(message!(
            advice,
            site = self.site.root,
            cause = cause
        )))
    }

    /// Words that came from the site, fit for a message.
    fn quote(&self, text: &str) -> String {
        excerpt(&self.scrub(text), 300)
    }

    pub(super) fn scrub(&self, text: &str) -> String {
        if self.secret.is_empty() {
            text.to_owned()
        } else {
            text.replace(&self.secret, "…")
        }
    }
}

fn form<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_a_browser_shows_it() {
        for (address, root) in [
            (
                "https://Moodle.example.org:443/mod/assign/view.php?id=9",
                "https://moodle.example.org",
            ),
            (
                "moodle.example.org/a/mod/assign/view.php?action=grading&id=9#top",
                "https://moodle.example.org/a",
            ),
            (
                "http://[::1]:8080/mod/assign/view.php?id=9",
                "http://[::1]:8080",
            ),
        ] {
            let (site, module) = Site::of_assignment(address).unwrap();
            assert_eq!((site.root(), module), (root, 9));
        }
    }

    #[test]
    fn only_this_machine_is_spoken_to_in_clear() {
        for root in [
            "http://moodle.example.org",
            "http://localhost.example.org",
            "http://127.0.0.1@example.org",
            "ftp://localhost",
        ] {
            assert!(Site::new(root).is_err(), "{root}");
        }
    }

    #[test]
    fn a_file_of_another_site_is_not_ours() {
        let site = Site::new("https://moodle.example.org/a").unwrap();
        assert!(site.holds("https://moodle.example.org/a/webservice/pluginfile.php/1"));
        for address in [
            "https://moodle.example.org.example.com/a",
            "https://moodle.example.org@example.com/",
            "https://moodle.example.org:8/a",
            "http://moodle.example.org/a",
        ] {
            assert!(!site.holds(address), "{address}");
        }
    }
}
