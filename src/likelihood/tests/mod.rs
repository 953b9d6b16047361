mod kernels;
mod predictive;
