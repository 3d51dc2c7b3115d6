cores: all
# Readback locks each round itself, with a lock that a killed run does not leave behind.
nolock: true
rerun-incomplete: true
# A round's work folder is named by everything that it depends on.
rerun-triggers: [mtime]
# The default solver takes longer to start than there is to gain from it.
scheduler: greedy
