mod conditional;
mod exact;
mod rubias;
mod scores;
