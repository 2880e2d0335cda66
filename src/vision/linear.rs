//! Solving the small systems of equations that least squares leads to.

/// Gauss–Jordan elimination. `matrix` must be positive definite, and so needs no pivoting.
pub fn solve<const N: usize>(mut matrix: [[f32; N]; N], mut right: [f32; N]) -> [f32; N] {
    for unknown in 0..N {
        let scale = matrix[unknown][unknown].recip();
        let (pivot, value) = (matrix[unknown].map(|term| term * scale), right[unknown] * scale);
        for (row, side) in matrix.iter_mut().zip(&mut right) {
            let factor = row[unknown];
            row.iter_mut().zip(pivot).for_each(|(term, pivot)| *term -= factor * pivot);
            *side -= factor * value;
        }
        (matrix[unknown], right[unknown]) = (pivot, value);
    }
    right.map(|value| if value.is_finite() { value } else { 0.0 })
}
