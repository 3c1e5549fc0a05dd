import { Packr } from "msgpackr";

const packr = new Packr({ useRecords: false, variableMapSize: true, int64AsType: "number" });

export const pack = (value) => packr.pack(value);
export const unpack = (bytes) => packr.unpack(bytes);
