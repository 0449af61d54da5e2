//! Which pixels the interface's triangles cover.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;

use super::paint::Paint;
use super::{Interface, InterfaceTexture, InterfaceVertex};
use crate::Picture;

/// The rows that one thread fills at a time.
const BAND: usize = 64;

/// How many times over the interface may cover a band. What lies deeper could hardly be seen, and without a bound a
/// script could make a frame last minutes.
const MOST_COATS: usize = 32;

/// A triangle, with the rows and columns that it may touch.
struct Face<'a> {
    corners: &'a [InterfaceVertex; 3],
    texture: &'a InterfaceTexture,
    rows: Range<usize>,
    columns: Range<usize>,
    area: usize,
}

/// The first pixel whose centre is at or past a coordinate.
#[inline]
fn first_pixel(coordinate: f32, within: &Range<usize>) -> usize {
    let edge = (coordinate - 0.5).max(within.start as i32 as f32).min(within.end as i32 as f32);
    let whole = edge as i32;
    (whole + i32::from((whole as f32) < edge)) as usize
}

fn pixels_between(from: f32, to: f32, within: &Range<usize>) -> Range<usize> {
    let start = first_pixel(from, within);
    start..first_pixel(to, within).max(start)
}

pub(super) fn draw(interface: &Interface, picture: &mut Picture) {
    let (width, height) = picture.size();
    let mut faces = Vec::with_capacity(interface.layers.iter().map(|layer| layer.triangles.len()).sum());
    let mut bands = vec![Vec::new(); height.div_ceil(BAND)];
    for layer in &interface.layers {
        let [least, most] = layer.clip;
        let (across, down) =
            (pixels_between(least.x, most.x, &(0..width)), pixels_between(least.y, most.y, &(0..height)));
        for corners in &layer.triangles {
            let [a, b, c] = corners.map(|corner| corner.position);
            let (least, most, area) = (a.min(b).min(c), a.max(b).max(c), (b - a).perp_dot(c - a).abs() / 2.0);
            let (columns, rows) = (pixels_between(least.x, most.x, &across), pixels_between(least.y, most.y, &down));
            if area.is_normal() && !columns.is_empty() && !rows.is_empty() {
                bands[rows.start / BAND..=(rows.end - 1) / BAND].iter_mut().for_each(|band| band.push(faces.len()));
                faces.push(Face { corners, texture: &layer.texture, rows, columns, area: area as usize });
            }
        }
    }
    let bands = picture.pixels_mut().chunks_mut(width * BAND).zip(bands).enumerate();
    let bands: Vec<_> = bands.filter(|(_, (_, list))| !list.is_empty()).collect();
    bands.into_par_iter().for_each(|(index, (pixels, list))| {
        let top = index * BAND;
        let rows = |face: &Face| face.rows.start.max(top)..face.rows.end.min(top + BAND);
        let mut spent = 0;
        let buried = list.iter().rposition(|&face| {
            let (face, rows) = (&faces[face], rows(&faces[face]).len());
            spent += face.area.min(rows * face.columns.len()) + rows;
            // A picture of a few pixels is still drawn whole.
            spent > MOST_COATS * BAND * width.max(640)
        });
        for &face in &list[buried.map_or(0, |at| at + 1)..] {
            fill(&faces[face], rows(&faces[face]), top, width, pixels);
        }
    });
}

/// Each edge is followed down from its upper end, so two triangles that share it leave neither gap nor overlap.
fn fill(face: &Face, rows: Range<usize>, top: usize, width: usize, pixels: &mut [u32]) {
    let ordered = |a: Vec2, b: Vec2| if b.y < a.y { (b, a) } else { (a, b) };
    let [a, b, c] = face.corners.map(|corner| corner.position);
    let (a, b) = ordered(a, b);
    let (b, c) = ordered(b, c);
    let (a, b) = ordered(a, b);
    let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y);
    let (long, upper, lower) = (slope(a, c), slope(a, b), slope(b, c));
    let paint = Paint::new(face.corners, face.texture);
    for row in rows {
        let y = row as i32 as f32 + 0.5;
        let one = (y - a.y) * long + a.x;
        let other = if y < b.y { (y - a.y) * upper + a.x } else { (y - b.y) * lower + b.x };
        let columns = pixels_between(one.min(other), one.max(other), &face.columns);
        if !columns.is_empty() {
            paint.span(columns.start, row, &mut pixels[(row - top) * width..][columns]);
        }
    }
}
