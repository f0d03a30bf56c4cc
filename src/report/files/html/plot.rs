//! A plot of relative scores against some number, as an SVG picture.

use maud::{Markup, html};

use crate::text;
use crate::units::show_number;

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 240.0;
/// The room around the plot's area, for the labels of the axes.
const LEFT: f64 = 52.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 24.0;
/// An axis has at most about this many intervals between its ticks.
const INTERVALS: f64 = 6.0;
/// The style sheet has this many colours for series.
const COLOURS: usize = 8;

pub struct Point {
    pub x: f64,
    /// From 0 to 1.
    pub relative: f64,
    /// This shows when the pointer rests on it.
    pub tip: String,
}

/// Points of one colour, and a line through them or through their means.
pub struct Series {
    pub colour: usize,
    pub points: Vec<Point>,
    pub line: Vec<(f64, f64)>,
}

/// The class that gives its colour to the series with this index.
pub fn colour_class(index: usize) -> String {
    format!("series{}", index % COLOURS)
}

/// A range of values, and the stretch of the picture that shows it.
struct Axis {
    least: f64,
    greatest: f64,
    start: f64,
    end: f64,
    step: f64,
}

impl Axis {
    /// An axis that shows all these values. If they are whole numbers, so are its ticks.
    fn over(values: &[f64], start: f64, end: f64) -> Self {
        let mut least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let greatest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        if least == greatest {
            least -= 1.0;
        }
        let mut step = round_step((greatest - least) / INTERVALS);
        if values.iter().all(|value| value.fract() == 0.0) {
            step = step.max(1.0);
        }
        Self { least, greatest, start, end, step }
    }

    fn place(&self, value: f64) -> String {
        let share = (value - self.least) / (self.greatest - self.least);
        show_number(self.start + share * (self.end - self.start), 1)
    }

    fn ticks(&self) -> Vec<f64> {
        let first = (self.least / self.step).ceil();
        let ticks = (0..=INTERVALS as u32).map(|index| (first + f64::from(index)) * self.step);
        ticks.filter(|tick| *tick <= self.greatest + self.step * 1e-9).collect()
    }

    fn label(&self, tick: f64) -> String {
        show_number(tick, (-self.step.log10()).ceil().max(0.0) as i32)
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `step`.
fn round_step(step: f64) -> f64 {
    let power = 10f64.powf(step.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= step);
    factor.unwrap_or(10.0) * power
}

/// There must be at least one point.
pub fn plot(caption: &str, all_series: &[Series]) -> Markup {
    let points = all_series.iter().flat_map(|series| &series.points);
    let (xs, mut percents): (Vec<f64>, Vec<f64>) =
        points.map(|it| (it.x, 100.0 * it.relative)).unzip();
    percents.push(100.0);
    let x_axis = Axis::over(&xs, LEFT + 8.0, WIDTH - RIGHT);
    let y_axis = Axis::over(&percents, HEIGHT - BOTTOM - 6.0, TOP);
    html! {
        figure {
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(caption) {
                @for tick in y_axis.ticks() {
                    @let y = y_axis.place(tick);
                    line x1=(LEFT) x2=(WIDTH - RIGHT) y1=(y) y2=(y) {}
                    text.y x=(LEFT - 6.0) y=(y) { (y_axis.label(tick)) "%" }
                }
                @for tick in x_axis.ticks() {
                    text.x x=(x_axis.place(tick)) y=(HEIGHT - 6.0) { (x_axis.label(tick)) }
                }
                @for series in all_series { (drawn(series, &x_axis, &y_axis)) }
            }
            figcaption { (caption) }
        }
    }
}

fn drawn(series: &Series, x_axis: &Axis, y_axis: &Axis) -> Markup {
    let mut corners = Vec::new();
    for &(x, relative) in &series.line {
        corners.push(format!("{},{}", x_axis.place(x), y_axis.place(100.0 * relative)));
    }
    html! {
        g class=(colour_class(series.colour)) {
            @for Point { x, relative, tip } in &series.points {
                circle cx=(x_axis.place(*x)) cy=(y_axis.place(100.0 * relative)) r="3" {
                    title { (text::visible(tip)) }
                }
            }
            polyline points=(corners.join(" ")) {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_numbers_within_the_values() {
        let table: [(&[f64], &str); 4] = [
            (&[12.0, 97.0], "20 40 60 80"),
            (&[0.01, 0.2], "0.05 0.1 0.15 0.2"),
            (&[1.0, 2.0], "1 2"),
            (&[100.0], "99 100"),
        ];
        for (values, expected) in table {
            let axis = Axis::over(values, 0.0, 1.0);
            let labels: Vec<String> = axis.ticks().into_iter().map(|it| axis.label(it)).collect();
            assert_eq!(labels.join(" "), expected);
        }
    }
}
