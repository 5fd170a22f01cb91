/** `CAST(… FORMAT …)`. */
import { invalidQuery, refuseValue, unsupported } from "../errors.ts";
import { formatByDateModel, parseByDateModel } from "../values/date-model.ts";
import { decimalOf, fractionOf } from "../values/decimal.ts";
import { formatByNumberModel } from "../values/number-model.ts";
import { toText } from "../values/text.ts";
import { timeZone, toCivil, UTC } from "../values/time-zone.ts";
import { jsFor, type Builtin } from "./builtin.ts";
import { fromBase32, fromBase64, fromHex, toBase32 } from "./encodings.ts";
import { microsOf, ofKind } from "./times.ts";

interface Codec {
  encode(bytes: Buffer): string;
  decode(text: string): Buffer;
}

/** The bytes as one number, with `bits` in each digit. */
function radix(bits: number, prefix: string): Codec {
  return {
    encode: (bytes) =>
      bytes.length === 0
        ? ""
        : BigInt(`0x${bytes.toString("hex")}`)
            .toString(2 ** bits)
            .padStart(Math.ceil((bytes.length * 8) / bits), "0"),
    decode(text) {
      if (!new RegExp(`^[0-${2 ** bits - 1}]*$`).test(text))
        refuseValue(`Failed to decode invalid base${2 ** bits} string`);
      const hex = text && BigInt(prefix + text).toString(16);
      return fromHex(hex.padStart(2 * Math.ceil(((text.length - 1) * bits + 1) / 8 - (bits - 1) / 8), "0"));
    },
  };
}

const ascii = (text: string): string =>
  Buffer.byteLength(text) > text.length ? refuseValue("Invalid ASCII value") : text;
const HEX: Codec = { encode: (bytes) => bytes.toString("hex"), decode: fromHex };
const UTF8: Codec = { encode: (bytes) => toText(bytes, { kind: "BYTES" }), decode: (text) => Buffer.from(text) };

const CODECS = new Map<string, Codec>([
  ["BASE2", radix(1, "0b")],
  ["BASE8", radix(3, "0o")],
  ["BASE16", HEX],
  ["HEX", HEX],
  ["BASE32", { encode: toBase32, decode: fromBase32 }],
  ["BASE64", { encode: (bytes) => bytes.toString("base64"), decode: fromBase64 }],
  ["BASE64M", { encode: (bytes) => bytes.toString("base64").replace(/.{76}(?=.)/g, "$&\n"), decode: fromBase64 }],
  ["ASCII", { encode: (bytes) => ascii(UTF8.encode(bytes)), decode: (text) => Buffer.from(ascii(text)) }],
  ["UTF-8", UTF8],
  ["UTF8", UTF8],
]);

const codec = (format: string): Codec => CODECS.get(format.toUpperCase()) ?? refuseValue(`Invalid format '${format}'`);

function formatFloat(float: number, format: string): string {
  if (!Number.isFinite(float)) throw unsupported("CAST with FORMAT of an infinity or NaN");
  return formatByNumberModel(format, fractionOf(float), float < 0, "even");
}

export const castWithFormat: Builtin = jsFor(({ types, type, now, timeZone: byDefault }) => {
  const [from, to] = [types[0]!.kind, type.kind];
  const zoneFor = (kind: string, name: string) => (kind === "TIMESTAMP" ? timeZone(name) : UTC);
  if (from === "STRING" && to === "BYTES") return (text: string, format: string) => codec(format).decode(text);
  if (from === "STRING" && /DATE|TIME/.test(to)) {
    return (text: string, format: string, zone = byDefault) =>
      ofKind(parseByDateModel(format, text, to, zoneFor(to, zone), toCivil(now, timeZone(zone))), to);
  }
  if (to !== "STRING" || !/BYTES|DATE|TIME|64|NUMERIC/.test(from))
    throw invalidQuery(`FORMAT is not allowed for cast from ${from} to ${to}`);
  if (from === "BYTES") return (bytes: Buffer, format: string) => codec(format).encode(bytes);
  if (from === "FLOAT64") return formatFloat;
  if (/DATE|TIME/.test(from)) {
    return (value: number | bigint, format: string, zone = byDefault) =>
      formatByDateModel(format, microsOf(value), from, zoneFor(from, zone));
  }
  const one = from === "INT64" ? 1n : decimalOf(types[0]!).one;
  return (units: bigint, format: string) => formatByNumberModel(format, [units, one], units < 0n, "away");
});
