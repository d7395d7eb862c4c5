//! From recipes to float frames.

mod errors;
mod hashes;
mod layers;
mod mutations;
mod overrides;
mod params;
mod scene;
mod strips;
mod textures;
mod time;

use super::plan_of;
use crate::diagnostic::Result;
use crate::load::{Job, Library};
use crate::picture::Frame;
use crate::recipe::Override;
use crate::render::Clip;
use crate::scene::Map;

use crate::tests::common::{Project, shader, shader_with};

const SMALL: &str = "effect = 'a.shader'\n";

/// A project with `a.shader`, made as by [`shader_with`].
fn project(properties: &str, declarations: &str, body: &str) -> Project {
    let project = Project::new();
    project.write("a.shader", shader_with(properties, declarations, body));
    project
}

fn white_project() -> Project {
    project(
        "_Speed (\"\", Float) = 1 _Tint (\"\", Color) = (1,1,1,1) _Tex (\"\", 2D) = \"\" {}",
        "#pragma shader_feature _A",
        "return 1;",
    )
}

impl Project {
    /// Writes `recipe` to `fx.toml` and lists its bakes.
    fn jobs(&self, recipe: &str, settings: &[&str]) -> Result<Vec<Job>> {
        let overrides = settings.iter().map(|setting| Override::parse(setting));
        let overrides = overrides.collect::<Result<Vec<_>>>()?;
        let jobs = Library::new().jobs(&self.write("fx.toml", recipe).path("fx.toml"), &overrides);
        jobs.into_iter().map(|job| job.map_err(|failure| failure.error)).collect()
    }

    #[track_caller]
    fn job(&self, recipe: &str, settings: &[&str]) -> Job {
        self.jobs(recipe, settings).unwrap().remove(0)
    }

    /// Draws `a.shader`, by default in one frame of 4 by 4.
    fn try_frames(&self, tables: &str) -> Result<Vec<Frame>> {
        self.write("small.toml", format!("{SMALL}frame.size = 4\ntime.frames = 1"));
        let plan = plan_of(&self.jobs(&format!("extends = 'small.toml'\n{tables}"), &[])?[0])?;
        let clip = Clip::new(&plan.scene, Map::Color)?;
        (0..plan.scene.timeline.frames()).map(|index| Ok(clip.frame(index)?.frame)).collect()
    }

    #[track_caller]
    fn frames(&self, tables: &str) -> Vec<Frame> {
        self.try_frames(tables).unwrap()
    }

    /// The top left pixel of the first frame.
    #[track_caller]
    fn color(&self, tables: &str) -> [f32; 4] {
        self.frames(tables)[0].pixel(0, 0)
    }

    #[track_caller]
    fn reds(&self, tables: &str) -> Vec<f32> {
        self.frames(tables).iter().map(|frame| frame.pixel(0, 0)[0]).collect()
    }

    #[track_caller]
    fn refuses(&self, tables: &str, words: &[&str]) {
        let message = self.try_frames(tables).expect_err(tables).to_string();
        assert!(words.iter().all(|words| message.contains(words)), "{words:?} in\n{message}");
    }
}

#[track_caller]
fn assert_near(actual: impl AsRef<[f32]>, expected: &[f32]) {
    let actual = actual.as_ref();
    let is_near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3);
    assert!(is_near && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}

/// sRGB's 0x80 as light.
const GREY: f32 = 0.2159;
