//! Reads the public data sets in `../shared/data`, in place.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use homewater::genotypes::{Genotypes, Grouping, NO_ALLELE, Ploidy, Sample};

/// A file's text, or `None` after printing that the test is skipped.
pub fn read_text(name: &str) -> Option<String> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    if !directory.exists() {
        assert!(std::env::var_os("CI").is_none(), "CI requires ../shared/data");
        // Written directly, since the test runner hides what a passing test prints.
        let notice = format!("skipped a test on {name}: ../shared/data is absent\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
        return None;
    }
    let file = std::fs::File::open(directory.join(name)).unwrap();
    let reader: Box<dyn Read> = match name.ends_with(".gz") {
        true => Box::new(flate2::read::GzDecoder::new(file)),
        false => Box::new(file),
    };
    Some(std::io::read_to_string(reader).unwrap())
}

/// A clean, diploid Genepop file, with its blocks as sites. Real readers are in `www/src/formats`.
pub fn read_genepop(name: &str) -> Option<Sample> {
    let text = read_text(name)?;
    let (mut rows, mut index) = (Vec::<Vec<[u16; 2]>>::new(), Vec::new());
    let blocks: Vec<&str> = text.split("\nPop\n").skip(1).collect();
    for (block, lines) in blocks.iter().enumerate() {
        for (_, cells) in lines.lines().filter_map(|line| line.split_once(',')) {
            let halves = cells.split_whitespace().map(|cell| cell.split_at(cell.len() / 2));
            rows.push(halves.map(|(a, b)| [a.parse().unwrap(), b.parse().unwrap()]).collect());
            index.push(Some(block));
        }
    }
    let mut genotypes = Genotypes::new(rows.len(), rows[0].len()).unwrap();
    for locus in 0..rows[0].len() {
        let sizes: BTreeSet<u16> =
            rows.iter().flat_map(|row| row[locus]).filter(|&a| a > 0).collect();
        let encode =
            |size| sizes.iter().position(|&s| s == size).map_or(NO_ALLELE, |index| index as u16);
        let pairs: Vec<_> = rows.iter().map(|row| row[locus].map(encode)).collect();
        genotypes.push_pairs(Ploidy::Diploid, sizes.len(), &pairs).unwrap();
    }
    let names = (0..blocks.len()).map(|block| block.to_string()).collect();
    Some(Sample { sites: Some(Grouping { names, index }), ..Sample::new(genotypes) })
}
