format: 1
description: Training a transformer on GPUs, with tensor, pipeline, data and expert parallelism
platform: h100-ndr-rails
per_node: gpus_per_node
params:
  # The model; by default it has 64 billion parameters.
  layers: 80
  hidden: 8192
  sequence: 4096
  experts: 0           # in a layer; 0 is a dense model
  chosen_experts: 2    # for each token
  # Ranks count through tensor first, then data, then pipeline.
  tensor: per_node
  pipeline: 4 if nodes % 4 == 0 and nodes >= 8 else 1
  data: max(ranks / max(tensor * pipeline, 1), 1)
  expert_parallel: >-  # the data-parallel ranks that share out the experts
    experts if experts and data % experts == 0 else data if experts and experts % data == 0 else 1
  micro_batch: 1       # in sequences
  micro_batches: 8     # in a step
  steps: 1
  efficiency: 0.55     # the share of the GPU's peak that its computing reaches; assumed
  parts: 4             # a stage's layers are simulated in so many parts, whose calls are joined
  # What follows from those, for one GPU and one part. Numbers take two bytes.
  depth: 1.0 * ceil(layers / max(pipeline, 1)) / max(parts, 1)  # the fullest stage sets the pace
  tokens: micro_batch * sequence
  activations: 2 * tokens * hidden
  shared_weights: depth * hidden * hidden * (4 if experts else 12) / max(tensor, 1)
  expert_weights: depth * hidden * hidden * 8 * experts / max(tensor * expert_parallel, 1)
  active: 4 + 8 * (chosen_experts if experts else 1)
  forward: >-
    1s * depth * tokens * (2.0 * active * hidden * hidden + 4.0 * sequence * hidden)
    / max(tensor, 1) / (gpu_flops * max(efficiency, 0.001))
require:
  - that: min(tensor, pipeline) >= 1 and tensor * pipeline * data == ranks
    message: tensor times pipeline times data must be the number of GPUs
  - that: expert_parallel >= 1 and data % max(expert_parallel, 1) == 0 and experts % max(expert_parallel, 1) == 0
    message: expert_parallel must divide both data and experts
  - that: min(hidden, sequence, micro_batch, micro_batches, steps, parts) >= 1 and layers >= pipeline
    message: the dimensions and counts are at least 1, and each stage needs a layer
  - that: layers == int(layers) and hidden % max(tensor, 1) == 0
    message: layers is a whole number, and tensor must divide hidden
  - that: 0 < efficiency <= 1 and experts >= 0 and chosen_experts >= 1 and (experts == 0 or chosen_experts <= experts)
    message: efficiency is a share above 0, and chosen_experts is from 1 to experts
uncertainty: 1.25  # for the efficiency; assumed
communicators:
  layer: {color: rank / tensor}
  replicas: {color: rank / (tensor * data) * tensor + rank % tensor}
  routed: {color: rank / (tensor * expert_parallel) * tensor + rank % tensor}
  expert_replicas: {color: rank / (tensor * data) * tensor * expert_parallel + rank % (tensor * expert_parallel)}
program:
  - let:
      stage: rank / (tensor * data)
      before: rank - tensor * data if stage > 0 else nobody
      after: rank + tensor * data if stage < pipeline - 1 else nobody
      ahead: min(pipeline - 1 - stage, micro_batches)
  - time: run
    do:
      - repeat: steps
        do:
          # One forward pass, then one backward, once the pipeline is full.
          - repeat: 2 * (micro_batches + ahead)
            as: turn
            do:
              - let:
                  backward: turn % 2
                  batch: turn / 2 - ahead * backward
              - if: 0 <= batch < micro_batches
                then:
                  - recv: {from: after if backward else before, library: nccl}
                  - repeat: parts
                    do:
                      - compute: forward * (1 + backward)
                      - if: tensor > 1
                        then:
                          - allreduce: {size: 2 * depth * activations, comm: layer, library: nccl}
                      - if: expert_parallel > 1
                        then:
                          - alltoall:
                              size: 2 * depth * chosen_experts * activations / (tensor * expert_parallel)
                              comm: routed
                              library: nccl
                      # Gradients are summed behind the rest of the last backward pass.
                      - if: backward and batch == micro_batches - 1
                        then:
                          - iallreduce: {size: 2 * shared_weights, comm: replicas, library: nccl}
                          - if: experts
                            then:
                              - iallreduce: {size: 2 * expert_weights, comm: expert_replicas, library: nccl}
                  - isend: {to: before if backward else after, size: activations / tensor, library: nccl}
          - waitall
metrics:
  per_step: {value: max(run) / steps, unit: ms}
  tokens_a_second: {value: steps * tokens * micro_batches * data / max(run), unit: 1/s}
