//! The style sheets and scripts of the students' page, which are part of the binary.
//!
//! They are served without the token: they hold no secret, and one module cannot pass it to the next.

use include_dir::{Dir, include_dir};

use super::exchange::Response;

pub static PUBLIC: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/serve/assets");
const REPORT_STYLE: &str = include_str!("../report/html/templates/page.css");

pub fn public(path: &str) -> Option<Response> {
    let name = path.strip_prefix("/assets/")?;
    let content = match name {
        "stepper.js" => include_bytes!("../report/html/templates/stepper.js"),
        "page.css" => REPORT_STYLE.as_bytes(),
        _ => PUBLIC.get_file(name)?.contents(),
    };
    let content_type = if name.ends_with(".css") {
        "text/css; charset=utf-8"
    } else {
        "text/javascript; charset=utf-8"
    };
    Some(Response {
        // A browser opens six connections for them, and a lab's would leave none for anyone else.
        headers: vec![("connection", "close".to_owned())],
        ..Response::new(content_type, content)
    })
}
