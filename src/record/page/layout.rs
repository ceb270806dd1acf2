//! Places a network's routers in the unit square.

use ocube_hw::{Graph, Plan, Topology};
use std::f64::consts::TAU;

pub struct Layout {
    /// For each router of the topology's own graph.
    pub places: Vec<[f64; 2]>,
    /// Between the nearest two.
    pub spacing: f64,
}

impl Layout {
    pub fn of(plan: &Plan) -> Self {
        let graph = &**plan.fabric().core();
        let nodes = graph.nodes();
        if let Some(places) = (0..graph.routers()).map(|it| graph.drawn_at(it)).collect() {
            return Self::given(places);
        }
        match (&plan.network().topology, graph.sides().as_deref()) {
            (_, Some(&[columns, _])) => Self::grid(nodes, columns),
            (_, Some(sides @ [_, _, _, ..])) => Self::planes(sides),
            (Topology::Cube, _) => {
                Self::grid(nodes, 1 << nodes.next_power_of_two().ilog2().div_ceil(2))
            }
            _ if graph.switches() > 0 => Self::layers(graph),
            _ => Self::circle(nodes),
        }
    }

    fn given(places: Vec<[f64; 2]>) -> Self {
        let from_each = places.iter().enumerate().flat_map(|(index, [x, y])| {
            places[..index]
                .iter()
                .map(move |other| (x - other[0]).hypot(y - other[1]))
        });
        let spacing = from_each.filter(|&gap| gap > 0.0).fold(0.5, f64::min);
        Self { places, spacing }
    }

    fn grid(nodes: u32, columns: u32) -> Self {
        let spacing = 1.0 / f64::from(columns.max(nodes.div_ceil(columns)));
        let place =
            |node| [node % columns, node / columns].map(|it| (f64::from(it) + 0.5) * spacing);
        let places = (0..nodes).map(place).collect();
        Self { places, spacing }
    }

    /// The planes of the first two dimensions, side by side with a gap.
    fn planes(sides: &[u32]) -> Self {
        let (columns, rows, planes) = (sides[0], sides[1], sides[2..].iter().product::<u32>());
        let across = (planes - 1).isqrt() + 1;
        let extent = (across * (columns + 1)).max(planes.div_ceil(across) * (rows + 1)) - 1;
        let spacing = 1.0 / f64::from(extent);
        let place = |router: u32| {
            let plane = router / (columns * rows);
            let x = plane % across * (columns + 1) + router % columns;
            let y = plane / across * (rows + 1) + router / columns % rows;
            [x, y].map(|it| (f64::from(it) + 0.5) * spacing)
        };
        Self {
            places: (0..columns * rows * planes).map(place).collect(),
            spacing,
        }
    }

    fn circle(nodes: u32) -> Self {
        let (radius, turn) = (0.46, TAU / f64::from(nodes));
        let place = |node| {
            let (sine, cosine) = (turn * f64::from(node)).sin_cos();
            [0.5 + radius * sine, 0.5 - radius * cosine]
        };
        Self {
            places: (0..nodes).map(place).collect(),
            spacing: radius * turn.min(1.0),
        }
    }

    /// Nodes along the top, and each switch as far down as it is links away from them.
    fn layers(graph: &dyn Graph) -> Self {
        let mut places = vec![[0.0; 2]; graph.routers() as usize];
        let mut is_placed: Vec<_> = (0..graph.routers()).map(|it| it < graph.nodes()).collect();
        let mut layers = vec![Vec::from_iter(0..graph.nodes())];
        while let Some(last) = layers.last().filter(|layer| !layer.is_empty()) {
            let links = last
                .iter()
                .flat_map(|&it| (0..graph.links(it)).map(move |link| (it, link)));
            let mut next: Vec<_> = (links.filter_map(|(router, link)| graph.far_end(router, link)))
                .map(|end| end.router)
                .filter(|&router| !std::mem::replace(&mut is_placed[router as usize], true))
                .collect();
            next.sort_unstable();
            layers.push(next);
        }
        layers.pop();
        let centre = |index: usize, count: usize| (index as f64 + 0.5) / count as f64;
        for (depth, layer) in layers.iter().enumerate() {
            for (index, &router) in layer.iter().enumerate() {
                places[router as usize] = [
                    centre(index, layer.len()),
                    0.7 * centre(depth, layers.len()),
                ];
            }
        }
        let widest = layers.iter().map(Vec::len).fold(layers.len(), usize::max);
        let spacing = 1.0 / widest as f64;
        Self { places, spacing }
    }
}
