# Frozen sets: a file that no longer has its hash is refused. New texts go in a new set.

english:
  file: ../data/texts/english.jsonl
  sha256: 7916ede0eb5d462010d21b99b689e6c7273b2a87e96a5da1640b3ef270b0f527

chinese:
  file: ../data/texts/chinese.jsonl
  sha256: 2defb5cdff8776d75573915df2b3c2584b9ef831d816461e2cb3641578da7960

regression:
  file: ../data/texts/regression.jsonl
  sha256: e088faf31ab947c5d6e0187efa5757cff92a17bac5d63a250f3a6834e54dfe34

development:
  file: ../data/texts/development.jsonl
  sha256: 37554ac75b177a063ff4d2fdec30a79d2b2c2943426146260ff527817a7dd03c

development-chinese:
  file: ../data/texts/development-chinese.jsonl
  sha256: 64c83e51c2c474bc9c31c1cb53902ad97f7c0a63e6a378c24aae14de0e34ef07

heldout:
  file: ../data/texts/heldout.jsonl
  sha256: 3b9d66c9b4d298376fa8cf44bf79f72ea3407fa0969259c4c548042a2842b7e9

sentences:
  file: ../data/texts/sentences.jsonl
  sha256: 6ce9c539d76a03c9e815b0d1e763b9984f74f678089412073e020246336bce00

short-and-long:
  file: ../data/texts/short-and-long.jsonl
  sha256: 4ee7616bbdeaf992856f35d696652c314f39af7090983858388e85bd6bb98cde

development-sentences:
  file: ../data/texts/development-sentences.jsonl
  sha256: 9f682e2b6205afaedb748bb38ac690a112684324540e2678ab360cc1a154b374

heldout-sentences:
  file: ../data/texts/heldout-sentences.jsonl
  sha256: 2e1bf17f9bba3391f86a78ce0cdd678a8098f5467ad0f91ba6549095b5f34bbb

long:
  file: ../data/texts/long.jsonl
  sha256: 0606a7eea5ba4687843ebabc5b808d8478ef52f30b57d36ade9cb7dbe087d90f

long-chinese:
  file: ../data/texts/long-chinese.jsonl
  sha256: 6fa03c8cc4d15e8b4138fb78cb904548b0a47d1b3ed8ac9b856ab00481ff6e8b

heldout-paragraphs:
  file: ../data/texts/heldout-paragraphs.jsonl
  sha256: eddbb1cb36274a8476ba27eb4257eb7fc11f38b4ad18675765b26c2c892a7800
