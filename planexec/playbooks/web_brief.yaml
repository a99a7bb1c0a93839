goal: Web brief
description: A short, cited summary of what the web says on a topic, or of the latest news.
steps:
  - id: facts
    title: Search the web and extract facts
    kind: search
    instruction: "Find the main facts, with their dates and figures, on: {task}"
