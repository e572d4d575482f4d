import fc from "fast-check";

fc.configureGlobal({ seed: 20_500_627, numRuns: 100 });
