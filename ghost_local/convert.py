"""SmolLM's safetensors to a 4-bit GGUF file, with numpy alone, for where no ready-made file can be had."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quant
from numpy.typing import NDArray

from ghost_es.core.errors import Fault
from ghost_es.core.progress import Advance

ROWS_AT_ONCE = 256
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
PRE_TOKENIZERS = {("smollm3", 128_256): "smaug-bpe", ("llama", 49_152): "smollm"}  # by architecture and vocabulary


class Tensor(NamedTuple):
    name: str
    bfloat16: NDArray[np.uint16]

    @property
    def quant(self) -> Quant:
        if self.bfloat16.ndim == 1:
            return Quant.F32
        return Quant.Q8_0 if self.name in ("token_embd.weight", "output.weight") else Quant.Q4_0


def check_supported(folder: Path, repo: str) -> None:
    config = _json(folder / "config.json")
    known = (config.get("model_type"), config.get("vocab_size")) in PRE_TOKENIZERS
    if not known or config.get("torch_dtype", config.get("dtype")) != "bfloat16":
        raise Fault(f"{repo} has no GGUF file, and only SmolLM models can be converted.\nName a GGUF repository.")


def to_gguf(folder: Path, advance: Advance) -> Path:
    config, target = _json(folder / "config.json"), folder / "converted.gguf"
    writer = gguf.GGUFWriter(target, config["model_type"])
    _add_shape(writer, config)
    _add_tokenizer(writer, config, _json(folder / "tokenizer.json"))
    plan = [(t.name, t.quant, t.bfloat16.shape) for t in _tensors(folder, config)]
    for name, quant, shape in plan:
        byte_shape = gguf.quant_shape_to_byte_shape(shape, quant)
        writer.add_tensor_info(name, byte_shape, np.dtype(np.uint8), int(np.prod(byte_shape)), raw_dtype=quant)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, tensor in enumerate(_tensors(folder, config), start=1):
        writer.write_tensor_data(_quantised(tensor, config))
        advance(done, len(plan))
    writer.close()
    return target


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    vocabulary = {id: (text, gguf.TokenType.NORMAL) for text, id in tokenizer["model"]["vocab"].items()}
    for token in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        vocabulary[token["id"]] = (token["content"], kind)
    entries = [vocabulary.get(id, (f"[PAD{id}]", gguf.TokenType.UNUSED)) for id in range(config["vocab_size"])]
    texts = [text for text, _ in entries]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[config["model_type"], config["vocab_size"]])
    writer.add_token_list(texts)
    writer.add_token_types([kind for _, kind in entries])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(texts.index("<|im_end|>"))
    writer.add_add_bos_token(False)
    writer.add_chat_template(CHATML)


def _tensors(folder: Path, config: dict[str, Any]) -> Iterator[Tensor]:
    """Mapped one at a time, so that no more than one is ever in memory."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(folder.glob("*.safetensors")):
        with shard.open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            data_start = file.tell()
        header.pop("__metadata__", None)
        for name, entry in header.items():
            offset = data_start + entry["data_offsets"][0]
            values = np.memmap(shard, np.uint16, mode="r", offset=offset, shape=tuple(entry["shape"]))
            yield Tensor(names.get_name(name, try_suffixes=(".weight",)) or name, values)


def _quantised(tensor: Tensor, config: dict[str, Any]) -> NDArray[Any]:
    values = np.asarray(tensor.bfloat16)
    rotated = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    if heads := rotated.get(tensor.name.split(".")[-2]):
        # llama.cpp pairs a head's rotary dimensions side by side; the hub keeps them in two halves.
        values = values.reshape(heads, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
    blocks = (values[row : row + ROWS_AT_ONCE] for row in range(0, len(values), ROWS_AT_ONCE))
    widened = ((block.astype(np.uint32) << 16).view(np.float32) for block in blocks)
    return np.concatenate([gguf.quants.quantize(block, tensor.quant) for block in widened])
