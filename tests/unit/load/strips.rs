//! A huge frame is shaded in strips, which must make the picture that it would have been whole.

use super::*;
use crate::finish::{Look, Surveyor};
use crate::picture::Strip;

#[test]
fn strips_are_the_rows_of_the_whole_frame_and_measure_as_it_does() {
    let project = project("", "", "return float4(uv, ddy(uv.x) + _Time.y, 0.8);");
    for samples in [1, 3] {
        let recipe = format!(
            "{SMALL}frame = {{ size = [40, 65], samples = {samples}, edge_fade = 0.2 }}
            time = {{ motion_blur = 0.5, blur_samples = 2 }}\nscene.mesh = 'torus'"
        );
        let plan = plan_of(&project.job(&recipe, &[])).unwrap();
        let clip = Clip::new(&plan.scene, Map::Color).unwrap();
        let look = Look::new(&plan.recipe.frame, plan.scene.stage.color_space);
        assert!(clip.has_strips() && look.is_pointwise());
        let in_strips_of = |rows: usize| {
            let (mut red, mut surveyor) = (vec![], Surveyor::new(65));
            for top in (0..65).step_by(rows) {
                let strip = Strip { top, height: rows.min(65 - top) };
                let mut frame = clip.strip(3.0, strip).unwrap().frame;
                look.apply_from_row(top, &mut frame, 0.0);
                surveyor.add(&frame);
                red.extend_from_slice(&frame.planes[0]);
            }
            (red, surveyor.finish())
        };
        let ((whole, survey), (joined, joined_survey)) = (in_strips_of(65), in_strips_of(16));
        assert!(whole.iter().any(|&red| red > 0.3) && joined == whole);
        assert!(joined_survey.looks_like(&survey));
    }
}
