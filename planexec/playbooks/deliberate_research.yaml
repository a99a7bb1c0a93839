goal: Deliberate research
description: A study that ends in a decision, such as an industry study or a choice of strategy.
parameters:
  criteria:
    value: expected benefit, cost, risk, and strength of evidence
    description: What the options are weighed against.
criteria:
  - At least three distinct options are developed
  - The decision weighs every option against each decision criterion
steps:
  - id: own_evidence
    title: Gather evidence from your documents
    kind: lookup
    instruction: "Find the facts, figures, trends and risks that bear on: {task}"
  - id: web_evidence
    title: Gather evidence from the web
    kind: search
    instruction: "Find the facts, figures, trends and risks that bear on: {task}"
  - id: situation
    title: Model the situation
    kind: think
    needs: [own_evidence, web_evidence]
    instruction: >-
      Describe the situation: where it stands, what drives it, who the main actors are, and what is
      uncertain. Say where the evidence is thin or disagrees.
  - id: options
    title: Develop at least three options
    kind: think
    needs: [situation, own_evidence, web_evidence]
    instruction: >-
      Develop at least three options that truly differ. For each, give its thesis, the evidence for
      and against it, and what would have to be true.
  - id: decision
    title: Decide against the criteria
    kind: think
    needs: [situation, options]
    instruction: >-
      Weigh every option against each of the criteria. Choose one, and say what would change
      the choice.
