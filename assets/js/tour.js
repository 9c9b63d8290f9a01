// The tour's card stands in the page, just above what it points at, and so can never cover that.

function showStep(moving = true) {
  const tour = document.querySelector(".tour"), { step } = page.values, hadFocus = document.activeElement?.closest(".tour, #start-tour");
  if (!tour) return;
  const card = tour.querySelector(`[data-step="${step}"]`), finished = tour.finished;
  if (card) memory.step = step;
  else if (finished) memory.step = null;
  for (const other of all("[data-step]", tour)) other.hidden = other !== card;
  for (const figure of all(".pointed")) figure.classList.remove("pointed");
  byId("to-step").hidden = tour.hidden = !card;
  const start = byId("start-tour"), resumes = memory.step > 1;
  start.dataset.set = `step=${memory.step ?? 1}`;
  start.textContent = resumes ? start.dataset.resume.replace("{number}", memory.step) : start.dataset.start;
  tour.finished = false;
  if (!card) return finished && byId("summary").scrollIntoView();

  const figure = byId(`figure-${card.dataset.at}`);
  figure.classList.add("pointed");
  tour.remove();
  all("figure", figure.parentNode).find((other) => other.getBoundingClientRect().top === figure.getBoundingClientRect().top).before(tour);
  if (moving) goToCard();
  if (hadFocus) card.querySelector(".main").focus({ preventScroll: true });
}

function goToCard() {
  const tour = document.querySelector(".tour"), top = tour.getBoundingClientRect().top - document.querySelector(".bar").offsetHeight - 6;
  scrollBy({ top, behavior: stillness.matches ? "auto" : "smooth" });
}

document.addEventListener("click", ({ target }) => {
  if (target.id === "to-step") goToCard();
  if (target.id === "finish-tour") target.closest(".tour").finished = true;
});
