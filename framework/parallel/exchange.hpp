#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "framework/parallel/comm.hpp"

namespace weft {

/// Lists of records, keyed by the rank that they go to or came from.
template <class T>
using Mail = std::map<int, std::vector<T>>;

namespace detail {
/// Sends raw bytes. `reserve(from, bytes)` returns the buffer for each message that arrives.
void exchange_bytes(const Comm& comm, const std::map<int, std::span<const std::byte>>& outgoing,
                    const std::function<void*(int, std::size_t)>& reserve);
void exchange_bytes_with(const Comm& comm, std::span<const int> neighbours,
                         const std::map<int, std::span<const std::byte>>& outgoing,
                         const std::function<void*(int, std::size_t)>& reserve);
}  // namespace detail

/// Collective. Sends each list to its rank, which need not know the senders in advance. Only ranks
/// with records for each other exchange messages (Hoefler, Siebert and Lumsdaine 2010).
template <PlainData T>
Mail<T> exchange(const Comm& comm, Mail<T> outgoing) {
  Mail<T> incoming;
  std::map<int, std::span<const std::byte>> bytes;
  for (auto& [rank, records] : outgoing) {
    if (records.empty()) continue;
    if (rank == comm.rank()) {
      incoming[rank] = std::move(records);
    } else {
      bytes[rank] = std::as_bytes(std::span(records));
    }
  }
  detail::exchange_bytes(comm, bytes, [&](int from, std::size_t size) -> void* {
    incoming[from].resize(size / sizeof(T));
    return incoming[from].data();
  });
  return incoming;
}

/// Collective. Like `exchange`, among ranks that know their neighbours, and with no operation over
/// all ranks. Two ranks must either both list each other, or neither.
template <PlainData T>
Mail<T> exchange_with(const Comm& comm, std::span<const int> neighbours, const Mail<T>& outgoing) {
  Mail<T> incoming;
  std::map<int, std::span<const std::byte>> bytes;
  for (const auto& [rank, records] : outgoing) bytes[rank] = std::as_bytes(std::span(records));
  detail::exchange_bytes_with(comm, neighbours, bytes, [&](int from, std::size_t size) -> void* {
    incoming[from].resize(size / sizeof(T));
    return incoming[from].data();
  });
  return incoming;
}

/// Collective. Like `exchange`, but joins the lists that arrive, in rank order.
template <PlainData T>
std::vector<T> deliver(const Comm& comm, Mail<T> outgoing) {
  Mail<T> incoming = exchange(comm, std::move(outgoing));
  if (incoming.size() == 1) return std::move(incoming.begin()->second);
  std::size_t count = 0;
  for (const auto& [rank, records] : incoming) count += records.size();
  std::vector<T> all;
  all.reserve(count);
  for (auto& [rank, records] : incoming) {
    all.insert(all.end(), records.begin(), records.end());
    records = {};
  }
  return all;
}

/// Collective. Returns all ranks' records in rank order, on every rank. Use it for short lists
/// only.
template <PlainData T>
std::vector<T> all_gather(const Comm& comm, std::vector<T> mine) {
  std::vector<T> all = deliver(comm, Mail<T>{{0, std::move(mine)}});
  comm.broadcast(all);
  return all;
}

/// Collective. Puts each question to the rank `expert(question)`, which replies with
/// `answer(question)`. The answers come in the order of the questions.
template <PlainData Question, class Expert, class Answer>
auto ask(const Comm& comm, const std::vector<Question>& questions, Expert expert, Answer answer) {
  using Reply = decltype(answer(questions.front()));
  Mail<Question> outgoing;
  for (const Question& question : questions) outgoing[expert(question)].push_back(question);
  Mail<Reply> replies;
  for (const auto& [rank, asked] : exchange(comm, std::move(outgoing))) {
    std::vector<Reply>& to_rank = replies[rank];
    for (const Question& question : asked) to_rank.push_back(answer(question));
  }
  replies = exchange(comm, std::move(replies));
  std::map<int, std::size_t> taken;
  std::vector<Reply> ordered;
  ordered.reserve(questions.size());
  for (const Question& question : questions) {
    const int rank = expert(question);
    ordered.push_back(replies[rank][taken[rank]++]);
  }
  return ordered;
}

}  // namespace weft
