package com.example.host;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Ban {
  @Id String name;
}
