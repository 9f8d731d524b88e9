//! The formulas of the glTF 2.0 specification's appendix B, in double precision.

use std::f64::consts::PI;

use glam::DVec3;

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub base_color: DVec3,
    pub metallic: f64,
    pub roughness: f64,
    pub normal: DVec3,
}

impl Surface {
    fn brdf(&self, light: DVec3, view: DVec3) -> DVec3 {
        let half = (light + view).normalize();
        let [n_l, n_v, n_h] = [light, view, half].map(|way| self.normal.dot(way));
        let alpha_2 = self.roughness.powi(4);
        let distribution = f64::from(n_h > 0.0) * alpha_2 / (PI * (n_h * n_h * (alpha_2 - 1.0) + 1.0).powi(2));
        let masking = |cosine: f64| 1.0 / (cosine.abs() + (alpha_2 + (1.0 - alpha_2) * cosine * cosine).sqrt());
        let specular = DVec3::splat(distribution * masking(n_l) * masking(n_v));
        let fresnel = |f0: DVec3| f0 + (1.0 - f0) * (1.0 - view.dot(half).abs()).powi(5);
        let dielectric = (self.base_color / PI).lerp(specular, fresnel(DVec3::splat(0.04)).x);
        dielectric.lerp(specular * fresnel(self.base_color), self.metallic)
    }

    /// Under a light that makes a white, perfectly matte surface white when it faces it.
    pub fn lit(&self, light: DVec3, view: DVec3) -> DVec3 {
        self.brdf(light, view) * PI * self.normal.dot(light).max(0.0)
    }

    /// Under light from all around, summed over evenly spread directions.
    pub fn surrounded(&self, radiance: impl Fn(DVec3) -> DVec3, view: DVec3) -> DVec3 {
        let count = 40_000;
        let direction = |index: u32| {
            let z = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(count);
            (glam::DVec2::from_angle(f64::from(index) * PI * (3.0 - 5_f64.sqrt())) * (1.0 - z * z).sqrt()).extend(z)
        };
        (0..count).map(direction).map(|way| self.lit(way, view) * radiance(way)).sum::<DVec3>() * 4.0 / f64::from(count)
    }
}

pub fn stored(texel: [u8; 4]) -> DVec3 {
    DVec3::from([0, 1, 2].map(|channel| f64::from(texel[channel]) / 255.0))
}

pub fn decoded(texel: [u8; 4]) -> DVec3 {
    stored(texel).map(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
}

pub fn encoded(linear: DVec3) -> [u8; 3] {
    let encode = |value: f64| if value <= 0.0031308 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    linear.to_array().map(|value| (255.0 * encode(value.clamp(0.0, 1.0))).round() as u8)
}
