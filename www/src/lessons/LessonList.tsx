import { LESSONS } from "./index.ts";

export function LessonList() {
  return (
    <section>
      <div class="toolbar">
        <h2>Lessons</h2>
        <small>About fifteen minutes each, on simulated data</small>
      </div>
      <ol class="item-list">
        {[...LESSONS].map(([name, { title, summary }]) => (
          <li key={name}>
            <a class="link" href={`#lesson=${name}`}>
              {title}
            </a>
            <span>{summary}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
