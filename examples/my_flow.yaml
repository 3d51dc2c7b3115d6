texts: heldout-sentences
systems:
  - {name: mine, kind: flow, model: "my_flow:MyFlow", first: 30}
routes: [fixed32, tcdbi, equal-compute, random-cuts, resample]
asrs: [wav2vec2]
analysis: ../workflow/rounds/tcdbi.smk
