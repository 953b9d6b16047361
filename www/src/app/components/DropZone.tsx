import { openFiles } from "../actions/open.ts";

export function DropZone({ title, hint }: { title: string; hint: string }) {
  return (
    <label class="drop-zone">
      <strong>{title}</strong>
      <small>{hint}</small>
      <input
        type="file"
        multiple
        class="visually-hidden"
        onChange={({ currentTarget }) => {
          openFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
