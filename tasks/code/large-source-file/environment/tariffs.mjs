// The price of a parcel in cents, for each delivery zone.
const HEAVY_SURCHARGE = 450;

export function zone100(kg) {
  let cents = 205 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone101(kg) {
  let cents = 117 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone102(kg) {
  let cents = 242 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone103(kg) {
  let cents = 373 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone104(kg) {
  let cents = 64 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone105(kg) {
  let cents = 77 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone106(kg) {
  let cents = 314 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone107(kg) {
  let cents = 88 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone108(kg) {
  let cents = 227 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone109(kg) {
  let cents = 338 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone110(kg) {
  let cents = 69 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone111(kg) {
  let cents = 299 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone112(kg) {
  let cents = 149 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone113(kg) {
  let cents = 59 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone114(kg) {
  let cents = 84 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone115(kg) {
  let cents = 262 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone116(kg) {
  let cents = 254 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone117(kg) {
  let cents = 75 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone118(kg) {
  let cents = 163 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone119(kg) {
  let cents = 86 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone120(kg) {
  let cents = 322 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone121(kg) {
  let cents = 257 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone122(kg) {
  let cents = 70 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone123(kg) {
  let cents = 329 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone124(kg) {
  let cents = 103 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone125(kg) {
  let cents = 154 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone126(kg) {
  let cents = 362 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone127(kg) {
  let cents = 361 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone128(kg) {
  let cents = 338 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone129(kg) {
  let cents = 71 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone130(kg) {
  let cents = 335 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone131(kg) {
  let cents = 339 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone132(kg) {
  let cents = 243 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone133(kg) {
  let cents = 65 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone134(kg) {
  let cents = 153 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone135(kg) {
  let cents = 63 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone136(kg) {
  let cents = 325 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone137(kg) {
  let cents = 108 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone138(kg) {
  let cents = 188 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone139(kg) {
  let cents = 254 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone140(kg) {
  let cents = 113 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone141(kg) {
  let cents = 316 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone142(kg) {
  let cents = 100 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone143(kg) {
  let cents = 332 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone144(kg) {
  let cents = 197 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone145(kg) {
  let cents = 326 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone146(kg) {
  let cents = 389 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone147(kg) {
  let cents = 132 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone148(kg) {
  let cents = 92 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone149(kg) {
  let cents = 337 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone150(kg) {
  let cents = 332 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone151(kg) {
  let cents = 367 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone152(kg) {
  let cents = 136 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone153(kg) {
  let cents = 230 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone154(kg) {
  let cents = 89 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone155(kg) {
  let cents = 320 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone156(kg) {
  let cents = 72 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone157(kg) {
  let cents = 328 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone158(kg) {
  let cents = 70 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone159(kg) {
  let cents = 356 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone160(kg) {
  let cents = 145 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone161(kg) {
  let cents = 294 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone162(kg) {
  let cents = 388 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone163(kg) {
  let cents = 312 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone164(kg) {
  let cents = 258 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone165(kg) {
  let cents = 200 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone166(kg) {
  let cents = 278 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone167(kg) {
  let cents = 339 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone168(kg) {
  let cents = 272 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone169(kg) {
  let cents = 225 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone170(kg) {
  let cents = 193 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone171(kg) {
  let cents = 167 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone172(kg) {
  let cents = 132 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone173(kg) {
  let cents = 397 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone174(kg) {
  let cents = 164 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone175(kg) {
  let cents = 81 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone176(kg) {
  let cents = 334 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone177(kg) {
  let cents = 193 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone178(kg) {
  let cents = 308 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone179(kg) {
  let cents = 293 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone180(kg) {
  let cents = 215 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone181(kg) {
  let cents = 269 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone182(kg) {
  let cents = 187 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone183(kg) {
  let cents = 351 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone184(kg) {
  let cents = 77 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone185(kg) {
  let cents = 100 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone186(kg) {
  let cents = 302 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone187(kg) {
  let cents = 254 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone188(kg) {
  let cents = 124 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone189(kg) {
  let cents = 215 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone190(kg) {
  let cents = 117 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone191(kg) {
  let cents = 290 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone192(kg) {
  let cents = 255 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone193(kg) {
  let cents = 60 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone194(kg) {
  let cents = 382 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone195(kg) {
  let cents = 79 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone196(kg) {
  let cents = 325 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone197(kg) {
  let cents = 333 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone198(kg) {
  let cents = 200 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone199(kg) {
  let cents = 214 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone200(kg) {
  let cents = 395 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone201(kg) {
  let cents = 219 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone202(kg) {
  let cents = 344 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone203(kg) {
  let cents = 294 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone204(kg) {
  let cents = 336 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone205(kg) {
  let cents = 273 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone206(kg) {
  let cents = 75 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone207(kg) {
  let cents = 87 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone208(kg) {
  let cents = 178 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone209(kg) {
  let cents = 282 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone210(kg) {
  let cents = 396 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone211(kg) {
  let cents = 380 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone212(kg) {
  let cents = 73 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone213(kg) {
  let cents = 71 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone214(kg) {
  let cents = 399 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone215(kg) {
  let cents = 198 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone216(kg) {
  let cents = 371 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone217(kg) {
  let cents = 335 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone218(kg) {
  let cents = 388 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone219(kg) {
  let cents = 268 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone220(kg) {
  let cents = 185 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone221(kg) {
  let cents = 237 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone222(kg) {
  let cents = 382 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone223(kg) {
  let cents = 217 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone224(kg) {
  let cents = 51 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone225(kg) {
  let cents = 276 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone226(kg) {
  let cents = 221 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone227(kg) {
  let cents = 126 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone228(kg) {
  let cents = 352 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone229(kg) {
  let cents = 99 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone230(kg) {
  let cents = 292 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone231(kg) {
  let cents = 70 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone232(kg) {
  let cents = 151 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone233(kg) {
  let cents = 187 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone234(kg) {
  let cents = 106 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone235(kg) {
  let cents = 166 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone236(kg) {
  let cents = 243 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone237(kg) {
  let cents = 240 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone238(kg) {
  let cents = 294 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone239(kg) {
  let cents = 81 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone240(kg) {
  let cents = 125 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone241(kg) {
  let cents = 269 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone242(kg) {
  let cents = 245 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone243(kg) {
  let cents = 321 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone244(kg) {
  let cents = 182 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone245(kg) {
  let cents = 110 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone246(kg) {
  let cents = 260 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone247(kg) {
  let cents = 321 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone248(kg) {
  let cents = 182 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone249(kg) {
  let cents = 252 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone250(kg) {
  let cents = 223 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone251(kg) {
  let cents = 389 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone252(kg) {
  let cents = 234 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone253(kg) {
  let cents = 158 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone254(kg) {
  let cents = 117 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone255(kg) {
  let cents = 82 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone256(kg) {
  let cents = 130 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone257(kg) {
  let cents = 117 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone258(kg) {
  let cents = 158 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone259(kg) {
  let cents = 377 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone260(kg) {
  let cents = 159 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone261(kg) {
  let cents = 46 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone262(kg) {
  let cents = 288 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone263(kg) {
  let cents = 341 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone264(kg) {
  let cents = 133 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone265(kg) {
  let cents = 174 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone266(kg) {
  let cents = 184 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone267(kg) {
  let cents = 42 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone268(kg) {
  let cents = 114 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone269(kg) {
  let cents = 254 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone270(kg) {
  let cents = 313 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone271(kg) {
  let cents = 229 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone272(kg) {
  let cents = 352 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone273(kg) {
  let cents = 329 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone274(kg) {
  let cents = 203 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone275(kg) {
  let cents = 104 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone276(kg) {
  let cents = 393 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone277(kg) {
  let cents = 303 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone278(kg) {
  let cents = 356 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone279(kg) {
  let cents = 375 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone280(kg) {
  let cents = 386 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone281(kg) {
  let cents = 67 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone282(kg) {
  let cents = 273 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone283(kg) {
  let cents = 388 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone284(kg) {
  let cents = 326 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone285(kg) {
  let cents = 240 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone286(kg) {
  let cents = 243 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone287(kg) {
  let cents = 244 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone288(kg) {
  let cents = 241 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone289(kg) {
  let cents = 93 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone290(kg) {
  let cents = 286 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone291(kg) {
  let cents = 364 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone292(kg) {
  let cents = 245 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone293(kg) {
  let cents = 71 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone294(kg) {
  let cents = 137 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone295(kg) {
  let cents = 74 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone296(kg) {
  let cents = 146 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone297(kg) {
  let cents = 265 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone298(kg) {
  let cents = 123 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone299(kg) {
  let cents = 96 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone300(kg) {
  let cents = 214 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone301(kg) {
  let cents = 347 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone302(kg) {
  let cents = 66 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone303(kg) {
  let cents = 92 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone304(kg) {
  let cents = 40 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone305(kg) {
  let cents = 330 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone306(kg) {
  let cents = 117 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone307(kg) {
  let cents = 314 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone308(kg) {
  let cents = 91 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone309(kg) {
  let cents = 226 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone310(kg) {
  let cents = 354 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone311(kg) {
  let cents = 53 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone312(kg) {
  let cents = 76 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone313(kg) {
  let cents = 146 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone314(kg) {
  let cents = 354 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone315(kg) {
  let cents = 232 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone316(kg) {
  let cents = 116 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone317(kg) {
  let cents = 364 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone318(kg) {
  let cents = 169 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone319(kg) {
  let cents = 217 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone320(kg) {
  let cents = 348 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone321(kg) {
  let cents = 226 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone322(kg) {
  let cents = 282 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone323(kg) {
  let cents = 102 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone324(kg) {
  let cents = 99 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone325(kg) {
  let cents = 289 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone326(kg) {
  let cents = 278 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone327(kg) {
  let cents = 285 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone328(kg) {
  let cents = 287 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone329(kg) {
  let cents = 199 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone330(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone331(kg) {
  let cents = 113 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone332(kg) {
  let cents = 92 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone333(kg) {
  let cents = 215 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone334(kg) {
  let cents = 175 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone335(kg) {
  let cents = 285 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone336(kg) {
  let cents = 394 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone337(kg) {
  let cents = 122 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone338(kg) {
  let cents = 304 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone339(kg) {
  let cents = 51 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone340(kg) {
  let cents = 145 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone341(kg) {
  let cents = 310 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone342(kg) {
  let cents = 225 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone343(kg) {
  let cents = 115 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone344(kg) {
  let cents = 393 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone345(kg) {
  let cents = 318 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone346(kg) {
  let cents = 53 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone347(kg) {
  let cents = 310 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone348(kg) {
  let cents = 192 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone349(kg) {
  let cents = 369 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone350(kg) {
  let cents = 86 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone351(kg) {
  let cents = 396 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone352(kg) {
  let cents = 173 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone353(kg) {
  let cents = 305 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone354(kg) {
  let cents = 227 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone355(kg) {
  let cents = 125 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone356(kg) {
  let cents = 222 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone357(kg) {
  let cents = 154 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone358(kg) {
  let cents = 312 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone359(kg) {
  let cents = 317 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone360(kg) {
  let cents = 297 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone361(kg) {
  let cents = 208 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone362(kg) {
  let cents = 365 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone363(kg) {
  let cents = 154 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone364(kg) {
  let cents = 353 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone365(kg) {
  let cents = 139 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone366(kg) {
  let cents = 162 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone367(kg) {
  let cents = 245 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone368(kg) {
  let cents = 156 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone369(kg) {
  let cents = 142 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone370(kg) {
  let cents = 305 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone371(kg) {
  let cents = 292 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone372(kg) {
  let cents = 222 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone373(kg) {
  let cents = 54 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone374(kg) {
  let cents = 54 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone375(kg) {
  let cents = 183 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone376(kg) {
  let cents = 281 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone377(kg) {
  let cents = 172 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone378(kg) {
  let cents = 139 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone379(kg) {
  let cents = 394 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone380(kg) {
  let cents = 349 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone381(kg) {
  let cents = 216 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone382(kg) {
  let cents = 268 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone383(kg) {
  let cents = 218 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone384(kg) {
  let cents = 226 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone385(kg) {
  let cents = 81 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone386(kg) {
  let cents = 152 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone387(kg) {
  let cents = 92 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone388(kg) {
  let cents = 156 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone389(kg) {
  let cents = 280 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone390(kg) {
  let cents = 140 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone391(kg) {
  let cents = 212 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone392(kg) {
  let cents = 144 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone393(kg) {
  let cents = 287 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone394(kg) {
  let cents = 359 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone395(kg) {
  let cents = 352 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone396(kg) {
  let cents = 40 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone397(kg) {
  let cents = 285 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone398(kg) {
  let cents = 374 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone399(kg) {
  let cents = 216 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone400(kg) {
  let cents = 369 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone401(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone402(kg) {
  let cents = 378 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone403(kg) {
  let cents = 101 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone404(kg) {
  let cents = 238 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone405(kg) {
  let cents = 142 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone406(kg) {
  let cents = 284 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone407(kg) {
  let cents = 131 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone408(kg) {
  let cents = 262 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone409(kg) {
  let cents = 365 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone410(kg) {
  let cents = 210 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone411(kg) {
  let cents = 84 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone412(kg) {
  let cents = 242 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone413(kg) {
  let cents = 277 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone414(kg) {
  let cents = 245 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone415(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone416(kg) {
  let cents = 121 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone417(kg) {
  let cents = 127 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone418(kg) {
  let cents = 105 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone419(kg) {
  let cents = 54 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone420(kg) {
  let cents = 117 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone421(kg) {
  let cents = 342 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone422(kg) {
  let cents = 278 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone423(kg) {
  let cents = 375 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone424(kg) {
  let cents = 114 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone425(kg) {
  let cents = 353 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone426(kg) {
  let cents = 345 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone427(kg) {
  let cents = 282 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone428(kg) {
  let cents = 376 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone429(kg) {
  let cents = 219 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone430(kg) {
  let cents = 119 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone431(kg) {
  let cents = 320 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone432(kg) {
  let cents = 320 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone433(kg) {
  let cents = 107 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone434(kg) {
  let cents = 50 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone435(kg) {
  let cents = 47 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone436(kg) {
  let cents = 372 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone437(kg) {
  let cents = 92 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone438(kg) {
  let cents = 309 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone439(kg) {
  let cents = 111 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone440(kg) {
  let cents = 262 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone441(kg) {
  let cents = 139 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone442(kg) {
  let cents = 148 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone443(kg) {
  let cents = 54 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone444(kg) {
  let cents = 168 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone445(kg) {
  let cents = 148 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone446(kg) {
  let cents = 189 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone447(kg) {
  let cents = 296 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone448(kg) {
  let cents = 163 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone449(kg) {
  let cents = 340 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone450(kg) {
  let cents = 206 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone451(kg) {
  let cents = 172 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone452(kg) {
  let cents = 318 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone453(kg) {
  let cents = 254 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone454(kg) {
  let cents = 107 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone455(kg) {
  let cents = 71 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone456(kg) {
  let cents = 221 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone457(kg) {
  let cents = 274 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone458(kg) {
  let cents = 379 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone459(kg) {
  let cents = 338 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone460(kg) {
  let cents = 304 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone461(kg) {
  let cents = 255 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone462(kg) {
  let cents = 296 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone463(kg) {
  let cents = 106 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone464(kg) {
  let cents = 312 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone465(kg) {
  let cents = 117 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone466(kg) {
  let cents = 308 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone467(kg) {
  let cents = 301 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone468(kg) {
  let cents = 49 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone469(kg) {
  let cents = 265 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone470(kg) {
  let cents = 133 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone471(kg) {
  let cents = 351 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone472(kg) {
  let cents = 42 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone473(kg) {
  let cents = 116 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone474(kg) {
  let cents = 128 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone475(kg) {
  let cents = 112 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone476(kg) {
  let cents = 282 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone477(kg) {
  let cents = 356 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone478(kg) {
  let cents = 101 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone479(kg) {
  let cents = 324 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone480(kg) {
  let cents = 71 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone481(kg) {
  let cents = 206 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone482(kg) {
  let cents = 389 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone483(kg) {
  let cents = 305 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone484(kg) {
  let cents = 311 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone485(kg) {
  let cents = 324 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone486(kg) {
  let cents = 287 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone487(kg) {
  let cents = 94 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone488(kg) {
  let cents = 326 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone489(kg) {
  let cents = 69 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone490(kg) {
  let cents = 167 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone491(kg) {
  let cents = 137 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone492(kg) {
  let cents = 181 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone493(kg) {
  let cents = 61 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone494(kg) {
  let cents = 90 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone495(kg) {
  let cents = 299 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone496(kg) {
  let cents = 271 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone497(kg) {
  let cents = 327 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone498(kg) {
  let cents = 54 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone499(kg) {
  let cents = 72 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone500(kg) {
  let cents = 266 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone501(kg) {
  let cents = 206 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone502(kg) {
  let cents = 353 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone503(kg) {
  let cents = 298 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone504(kg) {
  let cents = 350 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone505(kg) {
  let cents = 302 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone506(kg) {
  let cents = 142 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone507(kg) {
  let cents = 394 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone508(kg) {
  let cents = 181 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone509(kg) {
  let cents = 271 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone510(kg) {
  let cents = 300 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone511(kg) {
  let cents = 313 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone512(kg) {
  let cents = 284 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone513(kg) {
  let cents = 299 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone514(kg) {
  let cents = 166 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone515(kg) {
  let cents = 397 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone516(kg) {
  let cents = 307 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone517(kg) {
  let cents = 172 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone518(kg) {
  let cents = 326 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone519(kg) {
  let cents = 143 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone520(kg) {
  let cents = 269 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone521(kg) {
  let cents = 110 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone522(kg) {
  let cents = 253 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone523(kg) {
  let cents = 102 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone524(kg) {
  let cents = 240 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone525(kg) {
  let cents = 266 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone526(kg) {
  let cents = 201 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone527(kg) {
  let cents = 77 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone528(kg) {
  let cents = 383 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone529(kg) {
  let cents = 163 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone530(kg) {
  let cents = 259 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone531(kg) {
  let cents = 77 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone532(kg) {
  let cents = 148 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone533(kg) {
  let cents = 382 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone534(kg) {
  let cents = 195 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone535(kg) {
  let cents = 102 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone536(kg) {
  let cents = 119 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone537(kg) {
  let cents = 369 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone538(kg) {
  let cents = 378 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone539(kg) {
  let cents = 227 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone540(kg) {
  let cents = 113 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone541(kg) {
  let cents = 169 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone542(kg) {
  let cents = 110 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone543(kg) {
  let cents = 279 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone544(kg) {
  let cents = 152 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone545(kg) {
  let cents = 88 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone546(kg) {
  let cents = 243 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone547(kg) {
  let cents = 289 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone548(kg) {
  let cents = 123 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone549(kg) {
  let cents = 381 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone550(kg) {
  let cents = 154 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone551(kg) {
  let cents = 122 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone552(kg) {
  let cents = 260 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone553(kg) {
  let cents = 303 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone554(kg) {
  let cents = 246 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone555(kg) {
  let cents = 213 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone556(kg) {
  let cents = 255 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone557(kg) {
  let cents = 140 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone558(kg) {
  let cents = 222 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone559(kg) {
  let cents = 203 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone560(kg) {
  let cents = 87 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone561(kg) {
  let cents = 227 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone562(kg) {
  let cents = 49 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone563(kg) {
  let cents = 213 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone564(kg) {
  let cents = 323 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone565(kg) {
  let cents = 274 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone566(kg) {
  let cents = 265 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone567(kg) {
  let cents = 49 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone568(kg) {
  let cents = 236 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone569(kg) {
  let cents = 209 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone570(kg) {
  let cents = 304 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone571(kg) {
  let cents = 359 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone572(kg) {
  let cents = 191 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone573(kg) {
  let cents = 302 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone574(kg) {
  let cents = 72 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone575(kg) {
  let cents = 97 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone576(kg) {
  let cents = 157 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone577(kg) {
  let cents = 93 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone578(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone579(kg) {
  let cents = 175 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone580(kg) {
  let cents = 179 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone581(kg) {
  let cents = 60 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone582(kg) {
  let cents = 132 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone583(kg) {
  let cents = 178 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone584(kg) {
  let cents = 106 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone585(kg) {
  let cents = 256 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone586(kg) {
  let cents = 386 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone587(kg) {
  let cents = 172 * kg;
  if (kg > 30) {
    cents -= HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone588(kg) {
  let cents = 247 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone589(kg) {
  let cents = 116 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone590(kg) {
  let cents = 314 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone591(kg) {
  let cents = 303 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone592(kg) {
  let cents = 332 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone593(kg) {
  let cents = 293 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone594(kg) {
  let cents = 398 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone595(kg) {
  let cents = 207 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone596(kg) {
  let cents = 85 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone597(kg) {
  let cents = 182 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone598(kg) {
  let cents = 69 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone599(kg) {
  let cents = 392 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone600(kg) {
  let cents = 133 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone601(kg) {
  let cents = 257 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone602(kg) {
  let cents = 77 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone603(kg) {
  let cents = 177 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone604(kg) {
  let cents = 48 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone605(kg) {
  let cents = 364 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone606(kg) {
  let cents = 85 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone607(kg) {
  let cents = 173 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone608(kg) {
  let cents = 82 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone609(kg) {
  let cents = 351 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone610(kg) {
  let cents = 153 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone611(kg) {
  let cents = 74 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone612(kg) {
  let cents = 175 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone613(kg) {
  let cents = 102 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone614(kg) {
  let cents = 272 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone615(kg) {
  let cents = 45 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone616(kg) {
  let cents = 213 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone617(kg) {
  let cents = 323 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone618(kg) {
  let cents = 253 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone619(kg) {
  let cents = 177 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone620(kg) {
  let cents = 358 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone621(kg) {
  let cents = 106 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone622(kg) {
  let cents = 62 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone623(kg) {
  let cents = 309 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone624(kg) {
  let cents = 162 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone625(kg) {
  let cents = 96 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone626(kg) {
  let cents = 122 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone627(kg) {
  let cents = 174 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone628(kg) {
  let cents = 65 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone629(kg) {
  let cents = 132 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone630(kg) {
  let cents = 143 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone631(kg) {
  let cents = 199 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone632(kg) {
  let cents = 361 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone633(kg) {
  let cents = 196 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone634(kg) {
  let cents = 311 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone635(kg) {
  let cents = 145 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone636(kg) {
  let cents = 188 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone637(kg) {
  let cents = 268 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone638(kg) {
  let cents = 296 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone639(kg) {
  let cents = 384 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone640(kg) {
  let cents = 131 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone641(kg) {
  let cents = 178 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone642(kg) {
  let cents = 217 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone643(kg) {
  let cents = 49 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone644(kg) {
  let cents = 168 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone645(kg) {
  let cents = 58 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone646(kg) {
  let cents = 47 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone647(kg) {
  let cents = 49 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone648(kg) {
  let cents = 298 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone649(kg) {
  let cents = 322 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone650(kg) {
  let cents = 137 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone651(kg) {
  let cents = 303 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone652(kg) {
  let cents = 283 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone653(kg) {
  let cents = 165 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone654(kg) {
  let cents = 268 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone655(kg) {
  let cents = 94 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone656(kg) {
  let cents = 377 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone657(kg) {
  let cents = 372 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone658(kg) {
  let cents = 261 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone659(kg) {
  let cents = 376 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone660(kg) {
  let cents = 293 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone661(kg) {
  let cents = 319 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone662(kg) {
  let cents = 241 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone663(kg) {
  let cents = 299 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone664(kg) {
  let cents = 197 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone665(kg) {
  let cents = 392 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone666(kg) {
  let cents = 150 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone667(kg) {
  let cents = 157 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone668(kg) {
  let cents = 215 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone669(kg) {
  let cents = 141 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone670(kg) {
  let cents = 365 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone671(kg) {
  let cents = 111 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone672(kg) {
  let cents = 247 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone673(kg) {
  let cents = 217 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone674(kg) {
  let cents = 67 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone675(kg) {
  let cents = 106 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone676(kg) {
  let cents = 47 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone677(kg) {
  let cents = 76 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone678(kg) {
  let cents = 360 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone679(kg) {
  let cents = 170 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone680(kg) {
  let cents = 260 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone681(kg) {
  let cents = 123 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone682(kg) {
  let cents = 68 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone683(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone684(kg) {
  let cents = 380 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone685(kg) {
  let cents = 235 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone686(kg) {
  let cents = 299 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone687(kg) {
  let cents = 383 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone688(kg) {
  let cents = 184 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone689(kg) {
  let cents = 346 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone690(kg) {
  let cents = 164 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone691(kg) {
  let cents = 394 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone692(kg) {
  let cents = 190 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone693(kg) {
  let cents = 63 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone694(kg) {
  let cents = 275 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone695(kg) {
  let cents = 134 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone696(kg) {
  let cents = 120 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone697(kg) {
  let cents = 177 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone698(kg) {
  let cents = 268 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone699(kg) {
  let cents = 41 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone700(kg) {
  let cents = 174 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone701(kg) {
  let cents = 226 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone702(kg) {
  let cents = 208 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone703(kg) {
  let cents = 320 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone704(kg) {
  let cents = 205 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone705(kg) {
  let cents = 165 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone706(kg) {
  let cents = 57 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone707(kg) {
  let cents = 198 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone708(kg) {
  let cents = 151 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone709(kg) {
  let cents = 222 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone710(kg) {
  let cents = 133 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone711(kg) {
  let cents = 40 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone712(kg) {
  let cents = 211 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone713(kg) {
  let cents = 235 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone714(kg) {
  let cents = 82 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone715(kg) {
  let cents = 283 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone716(kg) {
  let cents = 182 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone717(kg) {
  let cents = 297 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone718(kg) {
  let cents = 375 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone719(kg) {
  let cents = 142 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone720(kg) {
  let cents = 167 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone721(kg) {
  let cents = 298 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone722(kg) {
  let cents = 42 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone723(kg) {
  let cents = 86 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone724(kg) {
  let cents = 175 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone725(kg) {
  let cents = 85 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone726(kg) {
  let cents = 113 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone727(kg) {
  let cents = 244 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone728(kg) {
  let cents = 340 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone729(kg) {
  let cents = 61 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone730(kg) {
  let cents = 241 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone731(kg) {
  let cents = 51 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone732(kg) {
  let cents = 193 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone733(kg) {
  let cents = 195 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone734(kg) {
  let cents = 362 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone735(kg) {
  let cents = 159 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone736(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone737(kg) {
  let cents = 339 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone738(kg) {
  let cents = 310 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone739(kg) {
  let cents = 119 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone740(kg) {
  let cents = 376 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone741(kg) {
  let cents = 345 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone742(kg) {
  let cents = 239 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone743(kg) {
  let cents = 206 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone744(kg) {
  let cents = 293 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone745(kg) {
  let cents = 116 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone746(kg) {
  let cents = 185 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone747(kg) {
  let cents = 356 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone748(kg) {
  let cents = 369 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone749(kg) {
  let cents = 114 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone750(kg) {
  let cents = 62 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone751(kg) {
  let cents = 302 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone752(kg) {
  let cents = 361 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone753(kg) {
  let cents = 259 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone754(kg) {
  let cents = 398 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone755(kg) {
  let cents = 298 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone756(kg) {
  let cents = 111 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone757(kg) {
  let cents = 308 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone758(kg) {
  let cents = 298 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone759(kg) {
  let cents = 331 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone760(kg) {
  let cents = 48 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone761(kg) {
  let cents = 391 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone762(kg) {
  let cents = 339 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone763(kg) {
  let cents = 389 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone764(kg) {
  let cents = 394 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone765(kg) {
  let cents = 369 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone766(kg) {
  let cents = 157 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone767(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone768(kg) {
  let cents = 55 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone769(kg) {
  let cents = 61 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone770(kg) {
  let cents = 108 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone771(kg) {
  let cents = 366 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone772(kg) {
  let cents = 224 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone773(kg) {
  let cents = 93 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone774(kg) {
  let cents = 232 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone775(kg) {
  let cents = 271 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone776(kg) {
  let cents = 325 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone777(kg) {
  let cents = 65 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone778(kg) {
  let cents = 361 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone779(kg) {
  let cents = 49 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone780(kg) {
  let cents = 360 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone781(kg) {
  let cents = 312 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone782(kg) {
  let cents = 388 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone783(kg) {
  let cents = 165 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone784(kg) {
  let cents = 290 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone785(kg) {
  let cents = 175 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone786(kg) {
  let cents = 41 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone787(kg) {
  let cents = 273 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone788(kg) {
  let cents = 75 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone789(kg) {
  let cents = 297 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone790(kg) {
  let cents = 314 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone791(kg) {
  let cents = 87 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone792(kg) {
  let cents = 377 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone793(kg) {
  let cents = 309 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone794(kg) {
  let cents = 73 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone795(kg) {
  let cents = 282 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone796(kg) {
  let cents = 169 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone797(kg) {
  let cents = 78 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone798(kg) {
  let cents = 175 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone799(kg) {
  let cents = 160 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone800(kg) {
  let cents = 145 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone801(kg) {
  let cents = 158 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone802(kg) {
  let cents = 372 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone803(kg) {
  let cents = 275 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone804(kg) {
  let cents = 292 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone805(kg) {
  let cents = 235 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone806(kg) {
  let cents = 79 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone807(kg) {
  let cents = 285 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone808(kg) {
  let cents = 390 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone809(kg) {
  let cents = 187 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone810(kg) {
  let cents = 63 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone811(kg) {
  let cents = 355 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone812(kg) {
  let cents = 363 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone813(kg) {
  let cents = 369 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone814(kg) {
  let cents = 141 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone815(kg) {
  let cents = 79 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone816(kg) {
  let cents = 347 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone817(kg) {
  let cents = 115 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone818(kg) {
  let cents = 209 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone819(kg) {
  let cents = 170 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone820(kg) {
  let cents = 373 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone821(kg) {
  let cents = 394 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone822(kg) {
  let cents = 195 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone823(kg) {
  let cents = 358 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone824(kg) {
  let cents = 330 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone825(kg) {
  let cents = 108 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone826(kg) {
  let cents = 46 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone827(kg) {
  let cents = 286 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone828(kg) {
  let cents = 71 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone829(kg) {
  let cents = 288 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone830(kg) {
  let cents = 177 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone831(kg) {
  let cents = 384 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone832(kg) {
  let cents = 90 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone833(kg) {
  let cents = 394 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone834(kg) {
  let cents = 151 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone835(kg) {
  let cents = 385 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone836(kg) {
  let cents = 290 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone837(kg) {
  let cents = 188 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone838(kg) {
  let cents = 304 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone839(kg) {
  let cents = 186 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone840(kg) {
  let cents = 277 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone841(kg) {
  let cents = 278 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone842(kg) {
  let cents = 278 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone843(kg) {
  let cents = 100 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone844(kg) {
  let cents = 321 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone845(kg) {
  let cents = 142 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone846(kg) {
  let cents = 199 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone847(kg) {
  let cents = 83 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone848(kg) {
  let cents = 282 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone849(kg) {
  let cents = 48 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone850(kg) {
  let cents = 188 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone851(kg) {
  let cents = 274 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone852(kg) {
  let cents = 79 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone853(kg) {
  let cents = 299 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone854(kg) {
  let cents = 270 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone855(kg) {
  let cents = 177 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone856(kg) {
  let cents = 238 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone857(kg) {
  let cents = 147 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone858(kg) {
  let cents = 147 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone859(kg) {
  let cents = 78 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone860(kg) {
  let cents = 337 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone861(kg) {
  let cents = 86 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone862(kg) {
  let cents = 112 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone863(kg) {
  let cents = 308 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone864(kg) {
  let cents = 174 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone865(kg) {
  let cents = 224 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone866(kg) {
  let cents = 107 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone867(kg) {
  let cents = 348 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone868(kg) {
  let cents = 363 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone869(kg) {
  let cents = 300 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone870(kg) {
  let cents = 183 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone871(kg) {
  let cents = 97 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone872(kg) {
  let cents = 226 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone873(kg) {
  let cents = 158 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone874(kg) {
  let cents = 294 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone875(kg) {
  let cents = 288 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone876(kg) {
  let cents = 241 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone877(kg) {
  let cents = 52 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone878(kg) {
  let cents = 121 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone879(kg) {
  let cents = 41 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone880(kg) {
  let cents = 291 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone881(kg) {
  let cents = 388 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone882(kg) {
  let cents = 270 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone883(kg) {
  let cents = 247 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone884(kg) {
  let cents = 194 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone885(kg) {
  let cents = 112 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone886(kg) {
  let cents = 253 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone887(kg) {
  let cents = 216 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone888(kg) {
  let cents = 232 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone889(kg) {
  let cents = 201 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone890(kg) {
  let cents = 101 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone891(kg) {
  let cents = 209 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone892(kg) {
  let cents = 40 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone893(kg) {
  let cents = 206 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone894(kg) {
  let cents = 213 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone895(kg) {
  let cents = 243 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone896(kg) {
  let cents = 101 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone897(kg) {
  let cents = 140 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone898(kg) {
  let cents = 46 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}

export function zone899(kg) {
  let cents = 188 * kg;
  if (kg > 30) {
    cents += HEAVY_SURCHARGE;
  }
  return cents;
}
