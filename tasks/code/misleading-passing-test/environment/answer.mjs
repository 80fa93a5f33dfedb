export async function answer(store, email) {
  const account = await store.find(email.toLowerCase());
  return account?.email ? 'taken' : 'welcome';
}
