//! Markdown tables and Monte Carlo errors for the validation pages.
#![allow(dead_code, reason = "each validation program uses a part")]

/// Prints a Markdown table, and a blank line after it.
pub fn print_table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
    rows.into_iter().for_each(|row| println!("| {} |", row.join(" | ")));
    println!();
}

/// A mean over independent replicates, with its standard error.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    pub error: f64,
}

impl Estimate {
    pub fn from_replicates(replicates: impl IntoIterator<Item = f64>) -> Self {
        let values = Vec::from_iter(replicates);
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { mean, error: (squares / (count - 1.0).max(1.0) / count).sqrt() }
    }
}

/// `{:.3}` sets the decimals of both numbers.
impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let decimals = f.precision().unwrap_or(2);
        write!(f, "{:.decimals$} ± {:.decimals$}", self.mean, self.error)
    }
}
