import type { SourceFile } from "../formats/input/source-file.ts";
import { readFile } from "../formats/read.ts";
import { type ParsedFile, readAnyFile, readSideTable } from "../formats/side-table.ts";
import type { FileRole, InputFile } from "../model/inputs.ts";
import { getRequestKey } from "../model/request.ts";
import { type LabelledFile, labelFiles } from "./label-files.ts";
import type { Host } from "./wasm.ts";

export type FileContents = Omit<SourceFile, "name">;

/** A file to read. If `role` is unset, the contents determine whether it is a side table. */
export type ReadRequest = Pick<InputFile, "name" | "checksum" | "options"> & { role?: FileRole };

const getReadingKey = ({ checksum, options, role }: ReadRequest) =>
  getRequestKey({ checksum, options, isSideTable: role === "labels" });

/** File contents by checksum, and their parsed forms by checksum and read options. */
export class FileCache {
  private readonly contents = new Map<string, FileContents>();
  private readonly readings = new Map<string, ParsedFile>();

  constructor(private readonly onProgress: Host["onProgress"]) {}

  addContents(checksum: string, contents: FileContents): void {
    this.contents.set(checksum, contents);
  }

  getContents(checksum: string): FileContents {
    return this.contents.get(checksum) as FileContents;
  }

  async readInputFile(file: ReadRequest): Promise<ParsedFile> {
    const cached = this.readings.get(getReadingKey(file));
    if (cached) return cached;
    const { name, checksum, options, role } = file;
    const source = { ...this.getContents(checksum), name };
    const onProgress = (fraction: number) => this.onProgress(`Reading ${name}`, fraction);
    let parsed: ParsedFile;
    if (!role) parsed = await readAnyFile(source, options, onProgress);
    else if (role === "labels")
      parsed = { kind: "side-table", table: await readSideTable(source, options) };
    else parsed = { kind: "genotypes", reading: await readFile(source, options, onProgress) };
    this.readings.set(
      getReadingKey({ ...file, role: parsed.kind === "side-table" ? "labels" : "sample" }),
      parsed,
    );
    return parsed;
  }

  /** Reads and labels `files`, and evicts the parsed form of every other file. */
  async readAndLabelFiles(files: InputFile[]): Promise<LabelledFile[]> {
    const usedKeys = new Set(files.map(getReadingKey));
    for (const key of this.readings.keys()) if (!usedKeys.has(key)) this.readings.delete(key);
    const [readings, sideTables]: Parameters<typeof labelFiles> = [[], []];
    for (const file of files) {
      const parsed = await this.readInputFile(file);
      if (parsed.kind === "genotypes") readings.push({ file, reading: parsed.reading });
      else sideTables.push({ file, table: parsed.table });
    }
    return labelFiles(readings, sideTables);
  }
}
