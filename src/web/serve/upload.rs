//! What a student sends: files or an archive, in a multipart form.

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use serde::Serialize;

use crate::grade::submission::{Collector, Submission, archive};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::web::exchange::Request;

pub const MOST_PARTS: usize = 2000;

#[derive(Default)]
pub struct StudentForm {
    pub files: Vec<(String, Bytes)>,
    /// The student's, for the archive's name.
    pub name: String,
    /// The run that is asked for, in JSON.
    pub game: Bytes,
}

/// A file as the page's script holds it.
#[derive(Serialize)]
pub struct WorkFile {
    pub path: String,
    /// One character a byte.
    content: String,
}

impl WorkFile {
    pub fn new(path: &str, content: &[u8]) -> Self {
        Self {
            path: path.to_owned(),
            content: content.iter().copied().map(char::from).collect(),
        }
    }
}

impl StudentForm {
    pub fn read(request: &Request) -> Result<Self> {
        let not_a_form = |_| Error::call(message!("serve-not-a-form"));
        let boundary =
            multer::parse_boundary(request.header("content-type")).map_err(not_a_form)?;
        let mut form =
            multer::Multipart::new(Full::new(request.body.clone()).into_data_stream(), boundary);
        let mut upload = Self::default();
        // The body is all here, so nothing waits.
        tokio::runtime::Handle::current().block_on(async {
            for _ in 0..MOST_PARTS {
                let Some(field) = form.next_field().await.map_err(not_a_form)? else {
                    return Ok(upload);
                };
                let name = field.name().unwrap_or_default().to_owned();
                let file = field.file_name().unwrap_or_default().to_owned();
                let content = field.bytes().await.map_err(not_a_form)?;
                match &*name {
                    // A browser sends a nameless part for a field left empty.
                    "work" if !file.is_empty() => upload.files.push((file, content)),
                    "name" => upload.name = String::from_utf8_lossy(&content).into_owned(),
                    "game" => upload.game = content,
                    _ => {}
                }
            }
            Err(Error::call(message!(
                "serve-too-many-files",
                most = MOST_PARTS
            )))
        })
    }

    pub fn submission(&self) -> Submission {
        let mut collector = Collector::default();
        for (name, content) in &self.files {
            match archive::inner_path(name) {
                Some(path) => collector.add(&path, content.len() as u64, &mut &content[..]),
                None => collector.leave_out_climber(name),
            }
        }
        collector.finish()
    }

    #[cfg(test)]
    pub fn of<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Self {
        let part =
            |(name, content): &(&str, T)| (name.to_string(), content.as_ref().to_vec().into());
        Self {
            files: files.iter().map(part).collect(),
            name: "Zoé".to_owned(),
            ..Self::default()
        }
    }
}
