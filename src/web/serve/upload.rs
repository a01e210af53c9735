//! What a student sends: files, an archive or pasted code, in a multipart form.

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;

use crate::grade::submission::{Collector, Submission, archive};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::source::name_of;
use crate::spec::Assignment;
use crate::web::exchange::Request;

const MOST_PARTS: usize = 2000;

#[derive(Default)]
pub struct Upload {
    files: Vec<(String, Bytes)>,
    code: Bytes,
    /// The exercise that the pasted code is for.
    pasted_for: String,
    /// The student's, for the archive's name.
    pub name: String,
}

impl Upload {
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
                    return Ok(());
                };
                let name = field.name().unwrap_or_default().to_owned();
                let file = field.file_name().unwrap_or_default().to_owned();
                let content = field.bytes().await.map_err(not_a_form)?;
                match &*name {
                    // A browser sends a nameless part for a field left empty.
                    "work" if !file.is_empty() => upload.files.push((file, content)),
                    "code" => upload.code = content,
                    "for" => upload.pasted_for = String::from_utf8_lossy(&content).into_owned(),
                    "name" => upload.name = String::from_utf8_lossy(&content).into_owned(),
                    _ => {}
                }
            }
            Err(Error::call(message!(
                "serve-too-many-files",
                most = MOST_PARTS
            )))
        })?;
        if upload.files.is_empty() && upload.code.trim_ascii().is_empty() {
            return Err(Error::call(message!("serve-no-work")));
        }
        Ok(upload)
    }

    /// Pasted code alone is checked for its exercise alone.
    pub fn only_exercise(&self) -> Option<&str> {
        (self.files.is_empty() && !self.pasted_for.is_empty()).then_some(&self.pasted_for)
    }

    pub fn submission(&self, assignment: &Assignment) -> Result<Submission> {
        let mut collector = Collector::default();
        for (name, content) in &self.files {
            match archive::inner_path(name) {
                Some(path) => collector.add(&path, content.len() as u64, &mut &content[..]),
                None => collector.leave_out_climber(name),
            }
        }
        if !self.code.trim_ascii().is_empty() {
            let ids =
                Vec::from_iter((!self.pasted_for.is_empty()).then(|| self.pasted_for.clone()));
            let source = assignment
                .select_one(&ids)?
                .sources
                .first()
                .map_or("", String::as_str);
            let name = name_of(source).replace('*', "main");
            collector.add(&name, self.code.len() as u64, &mut &self.code[..]);
        }
        let submission = collector.finish();
        Ok(if self.files.len() == 1 {
            submission.of_one_file()
        } else {
            submission
        })
    }
}
