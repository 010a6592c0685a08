//! Plots as inline SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const WIDTH: u32 = 760;
const HEIGHT: u32 = 340;
const X_LABELS: u32 = 44;
const Y_LABELS: u32 = 64;
const INK: RGBColor = RGBColor(0x1f, 0x5f, 0x9e);
const OTHER_INK: RGBColor = RGBColor(0xc2, 0x41, 0x0c);
const FONT: (&str, u32) = ("sans-serif", 16);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A captioned plot. Values that are not finite are left out.
#[derive(Clone, Debug)]
pub struct Plot {
    pub(crate) caption: String,
    pub(crate) svg: String,
}

/// A value and its interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Plot {
    /// Counts `values` in `bins` equal bins from 0 to `top`, which belongs to the last bin.
    pub fn histogram(caption: &str, axis: &str, values: &[f64], top: f64, bins: usize) -> Self {
        let mut counts = vec![0.0; bins.max(1)];
        let (last, step) = (counts.len() - 1, top / counts.len() as f64);
        for value in values.iter().filter(|value| value.is_finite()) {
            counts[((value / step) as usize).min(last)] += 1.0;
        }
        Self::draw(caption, HEIGHT, |area| {
            let tallest = counts.iter().copied().fold(1.0, f64::max);
            let mut chart = axes(area, (axis, 0.0..top), ("segments", 0.0..tallest * 1.05))?;
            chart.draw_series(counts.iter().enumerate().map(|(bin, &count)| {
                let left = bin as f64 * step;
                Rectangle::new([(left, 0.0), (left + step * 0.94, count)], INK.filled())
            }))?;
            Ok(())
        })
    }

    /// One dot for each `(x, y)`.
    pub fn scatter(caption: &str, [x_axis, y_axis]: [&str; 2], points: &[(f64, f64)]) -> Self {
        Self::draw(caption, HEIGHT + 100, |area| {
            let x = span(points.iter().map(|point| point.0));
            let y = span(points.iter().map(|point| point.1));
            dots(&mut axes(area, (x_axis, x), (y_axis, y))?, points)
        })
    }

    /// A scatter plot of two measures of one thing, on equal axes with their diagonal.
    pub fn parity(caption: &str, [x_axis, y_axis]: [&str; 2], points: &[(f64, f64)]) -> Self {
        const SIDE: u32 = 460;
        Self::draw(caption, SIDE + X_LABELS, |area| {
            let both = span(points.iter().flat_map(|&(x, y)| [x, y]));
            let ends = [both.start, both.end].map(|end| (end, end));
            let (square, _) = area.split_horizontally(SIDE + Y_LABELS);
            let mut chart = axes(&square, (x_axis, both.clone()), (y_axis, both))?;
            chart.draw_series([PathElement::new(ends, OTHER_INK)])?;
            dots(&mut chart, points)
        })
    }

    /// A forest plot: each named estimate and its interval on a line of its own.
    pub fn forest(caption: &str, axis: &str, rows: &[(String, Estimate)]) -> Self {
        Self::forest_beside(caption, axis, rows, &[])
    }

    /// A forest plot with a cross on each line, at its value in `others`.
    pub fn forest_beside(
        caption: &str,
        axis: &str,
        rows: &[(String, Estimate)],
        others: &[f64],
    ) -> Self {
        let longest = rows.iter().map(|row| row.0.chars().count()).max();
        let margin = (longest.unwrap_or(0) as u32 * 7 + 20).min(WIDTH / 2);
        Self::draw(caption, rows.len() as u32 * 26 + 90, |area| {
            let x = span(
                (rows
                    .iter()
                    .flat_map(|(_, row)| [row.low, row.value, row.high]))
                .chain(others.iter().copied()),
            );
            let left = x.start;
            let mut chart = ChartBuilder::on(area)
                .margin(12)
                .margin_left(margin)
                .x_label_area_size(X_LABELS)
                .build_cartesian_2d(x, rows.len() as f64..-1.0)?;
            (chart.configure_mesh().disable_y_mesh().max_light_lines(0))
                .label_style(FONT)
                .x_desc(axis)
                .draw()?;
            let label = TextStyle::from(FONT).pos(Pos::new(HPos::Right, VPos::Center));
            for (index, (name, row)) in rows.iter().enumerate() {
                let y = index as f64;
                let (x_pixel, y_pixel) = chart.backend_coord(&(left, y));
                area.draw_text(name, &label, (x_pixel - 8, y_pixel))?;
                whisker(&mut chart, row, |value| (value, y))?;
                let other = others.get(index).filter(|value| value.is_finite());
                chart.draw_series(
                    other.map(|&x| Cross::new((x, y), 5, OTHER_INK.stroke_width(2))),
                )?;
            }
            Ok(())
        })
    }

    /// A line through estimates at rising `x`, with their intervals.
    pub fn curve(caption: &str, [x_axis, y_axis]: [&str; 2], points: &[(f64, Estimate)]) -> Self {
        Self::draw(caption, HEIGHT, |area| {
            let x = span(points.iter().map(|point| point.0));
            let y = span(points.iter().flat_map(|(_, point)| [point.low, point.high]));
            let mut chart = axes(area, (x_axis, x), (y_axis, y))?;
            let line = points.iter().map(|(x, point)| (*x, point.value));
            chart.draw_series(LineSeries::new(line.filter(|(_, y)| y.is_finite()), INK))?;
            (points.iter()).try_for_each(|(x, point)| whisker(&mut chart, point, |y| (*x, y)))
        })
    }

    /// The `<svg>` element.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    fn draw(caption: &str, height: u32, paint: impl FnOnce(&Area) -> Drawn) -> Self {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        (paint(&area).and_then(|()| area.present())).expect("drawing into a string cannot fail");
        drop(area);
        Self {
            caption: caption.to_owned(),
            svg,
        }
    }
}

fn axes<'a, 'b>(
    area: &'a Area<'b>,
    (x_axis, x): (&str, Range<f64>),
    (y_axis, y): (&str, Range<f64>),
) -> Drawn<Chart<'a, 'b>> {
    let mut chart = ChartBuilder::on(area)
        .margin(12)
        .x_label_area_size(X_LABELS)
        .y_label_area_size(Y_LABELS)
        .build_cartesian_2d(x, y)?;
    let tick = |value: &f64| ((value * 1e6).round() / 1e6).to_string();
    (chart.configure_mesh().max_light_lines(0).label_style(FONT))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .x_desc(x_axis)
        .y_desc(y_axis)
        .draw()?;
    Ok(chart)
}

fn dots(chart: &mut Chart, points: &[(f64, f64)]) -> Drawn {
    let finite = points.iter().filter(|(x, y)| (x + y).is_finite());
    chart.draw_series(finite.map(|&point| Circle::new(point, 2, INK.mix(0.35).filled())))?;
    Ok(())
}

fn whisker(chart: &mut Chart, estimate: &Estimate, at: impl Fn(f64) -> (f64, f64)) -> Drawn {
    if (estimate.low + estimate.high).is_finite() {
        let ends = [at(estimate.low), at(estimate.high)];
        chart.draw_series([PathElement::new(ends, INK.stroke_width(2))])?;
    }
    if estimate.value.is_finite() {
        chart.draw_series([Circle::new(at(estimate.value), 4, INK.filled())])?;
    }
    Ok(())
}

/// A range that holds the finite `values` with a little room, and is never empty.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let finite = values.filter(|value| value.is_finite());
    let ends = finite.map(|value| (value, value));
    let (low, high) = (ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))).unwrap_or((0.0, 1.0));
    let room = ((high - low) * 0.04).max(1e-3);
    low - room..high + room
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_and_undefined_data_draw_axes_alone() {
        let undefined = Estimate {
            value: f64::NAN,
            low: f64::NAN,
            high: f64::NAN,
        };
        for plot in [
            Plot::histogram("", "HTER", &[], 100.0, 0),
            Plot::scatter("", ["HTER", "y"], &[(f64::NAN, 1.0)]),
            Plot::forest("", "HTER", &[]),
            Plot::curve("", ["HTER", "y"], &[(1.0, undefined)]),
        ] {
            assert!(plot.svg().contains("HTER") && !plot.svg().contains("<circle"));
        }
    }

    #[test]
    fn a_parity_plot_has_one_scale_for_both_axes() {
        let plot = Plot::parity("", ["x", "y"], &[(0.0, 0.0), (100.0, 10.0), (10.0, 10.0)]);
        let dots = plot.svg().split("<circle").skip(1).map(|dot| {
            let mut numbers = dot.split('"').filter_map(|part| part.parse::<i32>().ok());
            (numbers.next().unwrap(), numbers.next().unwrap())
        });
        let [origin, _, equal] = Vec::from_iter(dots)[..] else {
            panic!("three dots")
        };
        assert!(((equal.0 - origin.0) - (origin.1 - equal.1)).abs() <= 1);
    }

    #[test]
    fn a_forest_plot_has_a_dot_for_each_row_and_escapes_names() {
        let estimate = Estimate {
            value: 0.5,
            low: 0.4,
            high: 0.6,
        };
        let rows = ["a", "<script>"].map(|name| (name.to_owned(), estimate));
        let plot = Plot::forest("", "r", &rows);
        assert_eq!(plot.svg().matches("<circle").count(), 2);
        assert!(plot.svg().contains("&lt;script&gt;"));
    }
}
