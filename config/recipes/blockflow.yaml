# The recipe of data/weights/blockflow.safetensors.
model: blockflow
wordnet: /usr/share/wordnet  # where Debian's wordnet-base puts it
sentences: 24000
steps: 4000
frames_per_batch: 1800
rate: 0.003
bfloat16: true  # slower than float32 on a CPU that lacks it
seed: 0
checkpoint_every: 200
