import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { openFiles } from "../actions/open.ts";

/**
 * Opens files dropped anywhere on the page, and multi-line text pasted outside a form field.
 * Returns true while files are dragged over the page.
 */
export function useDroppedFiles(): boolean {
  const isDragging = useSignal(false);
  useEffect(() => {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
    document.ondragover = (event) => {
      isDragging.value = hasFiles(event);
      if (isDragging.value) event.preventDefault();
    };
    document.ondragleave = () => (isDragging.value = false);
    document.ondrop = (event) => {
      isDragging.value = false;
      if (!hasFiles(event)) return;
      event.preventDefault();
      openFiles([...(event.dataTransfer?.files ?? [])]);
    };
    document.onpaste = ({ target, clipboardData }) => {
      const text = clipboardData?.getData("text") ?? "";
      const isInField = target instanceof Element && target.closest("input, textarea");
      if (!isInField && text.trim().includes("\n")) openFiles([new File([text], "pasted cells")]);
    };
  }, []);
  return isDragging.value;
}
