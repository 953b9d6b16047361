export const createClusterNames = (k: number) =>
  Array.from({ length: k }, (_, cluster) => `Cluster ${cluster + 1}`);

export const UNKNOWN_LABEL = "Unknown";

export const UNASSIGNED_LABEL = "Unassigned";
