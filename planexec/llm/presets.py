"""Providers that can be picked by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    name: str
    address: str = ""
    model: str = ""
    hint: str = ""
    variable: str = ""
    """The prefix of the provider's own `_API_KEY` and `_BASE_URL` settings."""
    family: str = ""
    """How its model names start."""


OPENAI = Preset(
    "OpenAI",
    "https://api.openai.com/v1",
    "gpt-6.1-terra",
    "Create a key at platform.openai.com.",
    "OPENAI",
    "gpt",
)
AZURE = Preset(
    "Azure OpenAI",
    hint="The address is https://YOUR-RESOURCE.openai.azure.com/openai/v1, "
    "and the model is the name of your deployment.",
)
ZHIPU = Preset(
    "Zhipu GLM",
    "https://open.bigmodel.cn/api/paas/v4",
    "glm-5",
    "With a key from z.ai, use https://api.z.ai/api/paas/v4.",
    "ZHIPU",
    "glm",
)
DASHSCOPE = Preset(
    "DashScope Qwen",
    "https://dashscope.aliyuncs.com/compatible-mode/v1",
    "qwen-plus",
    "A key works in one region. For Singapore, use "
    "https://dashscope-intl.aliyuncs.com/compatible-mode/v1.",
    "DASHSCOPE",
    "qw",
)
DEEPSEEK = Preset(
    "DeepSeek",
    "https://api.deepseek.com",
    "deepseek-flash",
    "Create a key at platform.deepseek.com.",
    "DEEPSEEK",
    "deepseek",
)
OLLAMA = Preset(
    "Ollama",
    "http://localhost:11434/v1",
    hint="No key is needed. Start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more, "
    "because it cuts longer prompts without saying so.",
)
VLLM = Preset(
    "vLLM", "http://localhost:8000/v1", hint="A key is needed only if the server was given one."
)
OTHER = Preset("Another compatible address", hint="The address usually ends in /v1.")

PRESETS = (OPENAI, AZURE, ZHIPU, DASHSCOPE, DEEPSEEK, OLLAMA, VLLM, OTHER)
