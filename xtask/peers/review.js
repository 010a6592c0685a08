// Appended to a review page: works its controls as a user would, and prints what the page shows.
{
  const find = (selector) => document.querySelector(selector);
  const seen = { slowest_ms: 0 };
  const act = (action) => {
    const start = performance.now();
    action();
    // Asking for a size makes the browser lay the page out.
    document.body.getBoundingClientRect();
    seen.slowest_ms = Math.max(seen.slowest_ms, performance.now() - start);
  };
  const set = (selector, value) =>
    act(() => Object.assign(find(selector), { value }).dispatchEvent(new Event("input")));
  const cell = (column) => find("#rows tr").cells[column].textContent;

  seen.elements = document.querySelectorAll("*").length;
  seen.limit = find("#limit").textContent;
  seen.place = find("#rows mark.error").textContent;
  seen.message = find("#rows small.error").textContent;
  seen.worst = find("#rows").rows[1].cells[1].textContent;
  set("#threshold", 100);
  seen.never = find("#edit").textContent;
  set("#threshold", 35);
  seen.ship = find("#ship").textContent;
  set("#show", "ship");
  seen.worst_shipped = cell(1);
  set("#show", "all");
  set("#order", "job");
  seen.source = cell(4);
  seen.mark = find("#rows mark").textContent;
  seen.injected = document.querySelectorAll("#rows script, #rows img").length;
  act(() => find("#next").click());
  seen.second_page = cell(0);
  set("#search", "sentence 19998 ");
  seen.found = find("#range").textContent;
  // Escaped, so that the JSON is the same once it is written as HTML.
  const json = JSON.stringify(seen).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e");
  document.documentElement.textContent = `SEEN ${json}`;
}
