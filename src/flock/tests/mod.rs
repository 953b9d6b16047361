mod reference;
mod scores;
mod verdict;
