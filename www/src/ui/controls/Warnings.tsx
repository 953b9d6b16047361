export function Warnings({ items }: { items: string[] }) {
  if (items.length === 0) return null;
  return (
    <ul class="warning-list">
      {items.map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}
