// A third of the cases. They show how the checks do on faults that they were not tuned on, so do not read this file,
// or its results, while you tune.
export const heldOut = { gitea: [], django: [], temporal: [] };
